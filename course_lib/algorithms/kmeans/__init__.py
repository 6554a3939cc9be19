"""k-means: the descents to a local optimum, and the searches that look beyond it."""

from course_lib.algorithms.kmeans.criterion import squared_error
from course_lib.algorithms.kmeans.estimator import KMeans
from course_lib.algorithms.kmeans.seeding import kmeans_plus_plus

__all__ = ["KMeans", "kmeans_plus_plus", "squared_error"]
