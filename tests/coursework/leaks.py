"""Searching files for anything that a student must not see, however it has been formatted."""

import html
import json
import re

from tests.coursework.in_process import ASSIGNMENTS, COURSEWORK, source

_SHORTEST = 28  # letters and digits: shorter lines, such as "return labels", are anyone's


def _squeezed(text):
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _lines(texts):
    lines = [line.strip() for text in texts for line in text.splitlines()]
    lines = [_squeezed(line) for line in lines if not line.startswith(("import ", "from "))]
    return {line for line in lines if len(line) >= _SHORTEST}


def _regions(kind):
    cells = [cell for name in [*ASSIGNMENTS, "project"] for cell in source(name).cells]
    pattern = re.compile(f"BEGIN {kind}(.*?)END {kind}", re.DOTALL)
    return [region for cell in cells for region in pattern.findall(cell.source)]


def _hidden_tests():
    modules = [path.read_text(encoding="utf-8") for path in COURSEWORK.glob("marking/a?.py")]
    return _lines([*_regions("HIDDEN TESTS"), *modules])


SECRETS = {
    "solution": _lines(_regions("SOLUTION")) | {"beginsolution"},
    "hidden test": _hidden_tests() | {"beginhiddentests", "frommarkingimport"},
    "marking guide": _lines(_regions("MARK SCHEME")) | {"beginmarkscheme"},
}


def _strings(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
    else:
        yield str(value)


def _text(path):
    text = path.read_text(encoding="utf-8", errors="ignore")
    if path.suffix == ".html":
        return html.unescape(re.sub(r"<[^>]*>", "", text))
    if path.suffix == ".ipynb":
        return "".join(_strings(json.loads(text)))
    return text


def secrets_in(folder):
    """The secret lines that are found in a folder's files, by kind."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files, f"{folder} is empty"
    text = " ".join(_squeezed(_text(path)) for path in files)
    found = {kind: [line for line in lines if line in text] for kind, lines in SECRETS.items()}
    return {kind: lines for kind, lines in found.items() if lines}
