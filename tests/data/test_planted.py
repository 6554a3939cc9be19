import numpy as np
import pytest
from scipy.spatial.distance import pdist

from course_lib import InputError, data


@pytest.mark.parametrize("k", [2, 3, 15, 200])
def test_no_two_centres_are_nearer_than_one(k):
    for seed in range(5):
        X, groups = data.planted_groups(k, k, spread=0, seed=seed)
        assert sorted(groups) == list(range(k)) and pdist(X).min() >= 1


def test_every_group_has_a_member_however_unequal_they_are():
    sizes = np.bincount(data.planted_groups(30, k=15, imbalance=1000)[1])
    assert (len(sizes), sizes.sum(), sizes.min()) == (15, 30, 1)


@pytest.mark.parametrize("settings", [{"n": 3}, {"k": 1001}, {"imbalance": 0}, {"spread": -1}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        data.planted_groups(**settings)
