"""Columns of words: one category for each meaning, in its natural order if it has one."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from course_lib.core.types import Ints
from course_lib.data.kinds import mostly_distinct
from course_lib.data.reading.notes import Notes, quoted, some
from course_lib.data.reading.values import ERRORS, MARKERS, Cell, gist

_SCALES = [
    [gist(level) for level in scale.split(",")]
    for scale in (
        "very low,low,medium,mid,moderate,high,very high",
        "very small,small,medium,large,very large",
        "xxs,xs,s,m,l,xl,xxl",
        "never,rarely,seldom,sometimes,often,usually,always",
        "very poor,poor,fair,average,good,very good,excellent",
        "strongly disagree,disagree,neutral,neither agree nor disagree,agree,strongly agree",
        "很低,低,较低,中,较高,高,很高",
        "差,中,良,优",
    )
]


def as_categories(
    name: str, cells: list[Cell], codes: Ints, merge: bool, gaps: Collection[str], notes: Notes
) -> Any:
    """A Categorical, or plain text if not `merge` or if nearly every row has a word of its own.

    `gaps` holds the signs that stand for a missing value in the file's other columns.
    """
    words, counts = [str(cell) for cell in cells], np.bincount(codes)
    if not merge:
        return pd.Series(np.array([word or None for word in words], dtype=object)[codes])
    gists = [gist(word) for word in words]
    absent = _signs_of_absence(name, dict(zip(gists, words)), gaps, notes)
    spelling: dict[str, str] = {}
    for code in np.argsort(-counts, kind="stable"):  # the commonest spelling stands for the rest
        if gists[code] not in absent:
            spelling.setdefault(gists[code], words[code])
    present = np.array([key in spelling for key in gists])
    if mostly_distinct(len(spelling), counts[present].sum()):
        return pd.Series(np.where(present, np.array(words, dtype=object), np.array(None))[codes])
    if merged := [
        f"{quoted(word)} as {quoted(spelling[key])}"
        for word, key in zip(words, gists)
        if spelling.get(key, word) != word
    ]:
        notes.remark(
            f"In column {name!r}, read {some(merged)}. "
            f"To keep them apart, pass types={ {name: 'text'} }."
        )
    scale = next((s for s in _SCALES if len(spelling) > 2 and set(spelling) <= set(s)), None)
    order = [key for key in scale or sorted(spelling) if key in spelling]
    places = pd.Index(order, dtype=object).get_indexer(gists)
    levels = [spelling[key] for key in order]
    return pd.Categorical.from_codes(places[codes], levels, ordered=scale is not None)


def _signs_of_absence(
    name: str, words: dict[str, str], gaps: Collection[str], notes: Notes
) -> set[str]:
    """Which words are gaps. NA is one where the file's numbers use it, and not beside EU."""
    absent = {"", *ERRORS}
    among_codes = all(len(w) in (0, 2, 3, 4) and w == w.upper() for w in words.values())
    for sign in sorted(MARKERS & set(words)):
        if sign in gaps and not (sign == "na" and among_codes) and "+" not in words:
            absent.add(sign)
            notes.warn(
                f"In column {name!r}, took {words[sign]!r} for a missing value, as it is among "
                f"the numbers. If it is a category, pass types={ {name: 'text'} }."
            )
        else:
            notes.remark(
                f"In column {name!r}, kept {words[sign]!r} as a category. If it marks a missing "
                f"value, pass missing={[words[sign]]}."
            )
    return absent
