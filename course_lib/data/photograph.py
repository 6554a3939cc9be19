"""A photograph that comes with scikit-learn."""

import numpy as np
from sklearn.datasets import load_sample_image

from course_lib.core.checks import check_integer
from course_lib.core.types import Floats


def photograph(every: int = 4) -> Floats:
    """A pavilion above a lake, as red, green and blue from 0 to 1, keeping one pixel in `every`.

    This is scikit-learn's sample ``china.jpg``, by the Flickr user danielbuechele, under the
    licence CC BY 2.0 (https://creativecommons.org/licenses/by/2.0/). It is thinned here.

    Examples
    --------
    >>> photograph().shape, photograph(every=1).shape
    ((107, 160, 3), (427, 640, 3))
    """
    step = check_integer("every", every, minimum=1)
    return np.asarray(load_sample_image("china.jpg")[::step, ::step] / 255)
