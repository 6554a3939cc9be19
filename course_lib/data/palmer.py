"""The Palmer penguins: a real table of numbers and categories, with gaps."""

from importlib.resources import files

import pandas as pd


def penguins() -> tuple[pd.DataFrame, pd.Series]:
    """The island, four measurements and the sex of 344 penguins, and their three species.

    Two birds were not measured, and eleven have no recorded sex. The year of observation is left
    out, since it describes the survey and not the bird.

    Notes
    -----
    Collected by Kristen Gorman and the Palmer Station Long Term Ecological Research programme
    (Gorman, Williams and Fraser, 2014), and prepared by Horst, Hill and Gorman (2020).
    Licence: CC0.

    Examples
    --------
    >>> birds, species = penguins()
    >>> birds.shape, species[0]
    ((344, 6), 'Adelie')
    """
    with (files("course_lib.data") / "files" / "penguins.csv").open("rb") as file:
        table = pd.read_csv(file, dtype=dict.fromkeys(["species", "island", "sex"], "category"))
    return table.drop(columns=["species", "year"]), table["species"]
