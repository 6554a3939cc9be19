import numpy as np
import pytest
from scipy import ndimage
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from course_lib import GridClustering, InputError, data, pairwise


@parametrize_with_checks([GridClustering(0.5, 2)])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("touching", ["corners", "faces"])
@pytest.mark.parametrize(("width", "side", "min_samples"), [(1, 900, 3), (2, 30, 4), (4, 6, 5)])
def test_clusters_are_the_components_of_a_full_grid(width, side, min_samples, touching):
    X = np.random.default_rng(0).uniform(0, side, (2500, width))
    dense = np.histogramdd(X, side, [(0, side)] * width)[0] >= min_samples
    shape = ndimage.generate_binary_structure(width, width if touching == "corners" else 1)
    expected = ndimage.label(dense, shape)[0][tuple(X.astype(int).T)] - 1
    model = GridClustering(1, min_samples, touching=touching).fit(X)
    assert np.array_equal(model.labels_ < 0, expected < 0)
    assert adjusted_rand_score(model.labels_, expected) == 1
    assert np.array_equal(model.predict(X), model.labels_)


def test_two_hundred_dimensions():
    X = np.repeat(np.c_[[0.5, 1.5, 0.5, 7.5, 1.5, 7.5, 9.5]], 200, axis=1)
    model = GridClustering(1, 2).fit(X)
    assert model.labels_.tolist() == [0, 0, 0, 1, 0, 1, -1] and model.cells_.shape == (4, 200)


def test_a_decimal_on_a_line_is_in_the_upper_cell():
    model = GridClustering(0.1, 1).fit(np.c_[np.arange(-300, 300) / 10])
    assert model.cells_.ravel().tolist() == list(range(-300, 300)) and model.n_clusters_ == 1


def test_a_size_and_an_origin_for_each_feature():
    model = GridClustering([1, 10], 1, origin=[0.5, -5]).fit([[0, 0], [1, 14], [-0.0, 4]])
    assert model.cells_.tolist() == [[-1, 0], [0, 1]] and model.cell_counts_.tolist() == [2, 1]
    assert model.predict([[1e150, 0], [0.2, -5]]).tolist() == [-1, 0]


def test_the_edges_of_the_ranges():
    X = [[-3], [4], [50]]
    assert GridClustering(np.inf, 3).fit_predict(X).tolist() == [0, 0, 0]
    assert GridClustering(1, 4).fit_predict(X).tolist() == [-1, -1, -1]
    assert GridClustering(10, 1).fit_predict(1.8e9 + np.c_[[0, 10, 40]]).tolist() == [0, 0, 1]


@pytest.mark.parametrize("min_samples", [3, 99])
def test_the_last_step_is_the_fit(min_samples):
    X, model = data.moons(200)[0], GridClustering(0.5, min_samples)
    *_, last = model.steps(X)
    assert np.array_equal(last.labels, model.fit_predict(X))
    assert np.array_equal(last.cell_labels, model.cell_labels_)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cell_size": 0}, "greater than 0"),
        ({"cell_size": [1, 0]}, "greater than 0"),
        ({"cell_size": [1, 2, 3]}, "each of the 2 columns"),
        ({"cell_size": 1e-300}, "too fine for column 0"),
        ({"origin": [0, 0, 0]}, "origin needs one number"),
        ({"origin": np.nan}, "origin .* holds NaN"),
        ({"touching": "face"}, "Did you mean 'faces'"),
        ({"min_samples": 0}, "at least 1"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        GridClustering(**options).fit(data.eight_points())


def test_a_matrix_of_distances_is_refused():
    with pytest.raises(InputError, match="needs coordinates"):
        GridClustering().fit(pairwise([[0], [2], [7]]))
