"""The Palmer penguins as an untidy file, to practise on."""

from importlib.resources import files

import numpy as np
import pandas as pd


def field_sheet() -> bytes:
    """The penguins without their species, as a colleague's spreadsheet might save them.

    The measurements, islands, sexes and years are real: see `penguins`. The tag numbers are
    invented, and so is the untidiness: a title, a row of units, a row of averages, semicolons,
    decimal commas, Windows-1252, several spellings of each sex, and a remark in a number column.

    Examples
    --------
    >>> field_sheet().splitlines()[2]
    b'tag_id;year;island;sex;bill_length;bill_depth;flipper_length;body_mass'
    """
    with (files("course_lib.data") / "files" / "penguins.csv").open("rb") as file:
        birds = pd.read_csv(file).rename(columns=lambda name: name.rsplit("_", 1)[0])
    amounts = ["bill_length", "bill_depth", "flipper_length", "body_mass"]
    row = np.arange(len(birds))
    sheet = birds[["year", "island", "sex"]].copy()
    sheet.insert(0, "tag_id", 1000 + (7919 * row + 1234) ** 3 % 8999)  # scattered, and distinct
    sheet["sex"] = sheet["sex"].mask(row % 9 == 1, sheet["sex"].str.title())
    sheet["sex"] = sheet["sex"].mask(row % 14 == 2, sheet["sex"] + " ")
    for name in amounts:
        sheet[name] = birds[name].map(lambda x: f"{x:g}".replace(".", ","), na_action="ignore")
    sheet.loc[3, "body_mass"] = "got away"
    header, *lines = sheet.to_csv(sep=";", index=False).splitlines()
    averages = ";".join(f"{birds[name].mean():.1f}".replace(".", ",") for name in amounts)
    title = "Penguins near Palmer Station (64° S);;;;;;;"
    rows = [title, ";;;;;;;", header, ";;;;mm;mm;mm;g", *lines, f"Average;;;;{averages}", ""]
    return "\r\n".join(rows).encode("cp1252")
