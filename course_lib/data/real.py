"""Real data that comes with scikit-learn. Each function returns ``(table, known groups)``."""

import pandas as pd
from sklearn import datasets
from sklearn.utils import Bunch


def _named(bunch: Bunch, name: str) -> tuple[pd.DataFrame, pd.Series]:
    groups = pd.Categorical.from_codes(bunch.target, bunch.target_names)
    return bunch.data, pd.Series(groups, name=name)


def iris() -> tuple[pd.DataFrame, pd.Series]:
    """Four measurements, in cm, of 150 irises of three species (Anderson; Fisher, 1936).

    Examples
    --------
    >>> flowers, species = iris()
    >>> flowers.shape, species[0]
    ((150, 4), 'setosa')
    """
    return _named(datasets.load_iris(as_frame=True), "species")


def wine() -> tuple[pd.DataFrame, pd.Series]:
    """Thirteen chemical measurements of 178 Italian wines of three cultivars (Forina et al.)."""
    return _named(datasets.load_wine(as_frame=True), "cultivar")


def digits() -> tuple[pd.DataFrame, pd.Series]:
    """1,797 handwritten digits, each 8 by 8 pixels from 0 to 16 (Alpaydin and Kaynak, 1998)."""
    return _named(datasets.load_digits(as_frame=True), "digit")
