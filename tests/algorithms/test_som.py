import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from course_lib import InputError, SelfOrganizingMap, data

IRIS = data.iris()[0].to_numpy()


@parametrize_with_checks([SelfOrganizingMap((1, 3))])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_agrees_with_minisom():
    # MiniSom 2.3, with these first weights and our two schedules: train(IRIS, 600).
    model = SelfOrganizingMap((2, 3), n_updates=600, init=IRIS[::25], shuffle=False).fit(IRIS)
    assert model.cluster_centers_[:, 0] == pytest.approx(
        [6.6131505, 5.9705498, 5.313539, 6.2912669, 5.6359314, 5.0727389]
    )
    assert model.quantization_error_ == pytest.approx(0.6253518)
    assert model.topographic_error_ == pytest.approx(0.0)


@pytest.mark.parametrize(
    ("radius", "expected"),
    [
        (0, [0, 3, 8]),
        (1e-200, [0, 3, 8]),
        (1, [np.exp(-0.5), 3, 8 - 3 * np.exp(-0.5)]),
        (np.inf, [1, 3, 5]),
    ],
)
def test_one_update_by_hand(radius, expected):
    settings = {"n_updates": 1, "learning_rate": 0.5, "init": [[0], [4], [8]]}
    model = SelfOrganizingMap((1, 3), radius=radius, **settings).fit([[2.0 + 1e-12]])
    assert model.cluster_centers_.ravel() == pytest.approx(expected)


def test_a_tie_goes_to_the_lowest_unit():
    *_, last = SelfOrganizingMap((1, 2), n_updates=1, init=[[0], [4]]).steps([[2]])
    assert last.winner == 0


def test_a_map_unfolds_only_with_a_neighbourhood():
    X = data.noise(400)[0]
    ordered, free = (SelfOrganizingMap((6, 6), radius=r, random_state=0).fit(X) for r in (None, 0))
    assert ordered.topographic_error_ < 0.02 and free.topographic_error_ > 0.5


def test_the_attributes_agree_with_each_other():
    model = SelfOrganizingMap((3, 4), random_state=0).fit(IRIS)
    apart = cdist(IRIS, model.cluster_centers_)
    assert model.labels_.tolist() == apart.argmin(axis=1).tolist() == model.predict(IRIS).tolist()
    assert model.inertia_ == pytest.approx((apart.min(axis=1) ** 2).sum())
    touching = cdist(model.grid_, model.grid_) == 1
    gaps = cdist(model.cluster_centers_, model.cluster_centers_)
    assert model.u_matrix_.ravel() == pytest.approx(gaps.mean(axis=1, where=touching))
    steps = list(model.steps(IRIS))
    assert np.array_equal(steps[-1].centres, model.cluster_centers_) and len(steps) <= 61


def test_one_unit_and_more_units_than_rows():
    assert SelfOrganizingMap((1, 1)).fit([[0], [1]]).u_matrix_.tolist() == [[0]]
    assert len(set(SelfOrganizingMap((3, 3), random_state=0).fit_predict([[0], [1]]))) == 2


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"shape": 5}, "rows, columns"),
        ({"shape": (0, 2)}, "at least 1"),
        ({"shape": (10**6, 10**6)}, "smaller grid"),
        ({"n_updates": 10**13}, "fewer updates"),
        ({"radius": (2, 0)}, "end at 0"),
        ({"learning_rate": 2}, "at most 1"),
        ({"init": "pca"}, "Unknown init"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises(InputError, match=message):
        SelfOrganizingMap(**setting).fit(IRIS)
