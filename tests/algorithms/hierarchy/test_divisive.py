import numpy as np
import pytest
from scipy.cluster import hierarchy

from course_lib import Divisive, InputError, data, pairwise

WINE, MOONS, NOISE = data.wine()[0].to_numpy()[::3], data.moons(60)[0], data.noise(60)[0]

# From R's cluster package: d <- as.hclust(diana(X, metric = metric)), and then
# rev(d$height)[1:3], sum(cophenetic(d)) and cutree(d, 4).
R_ANSWERS = [
    (
        WINE,
        "euclidean",
        [1390.163361, 635.081848, 590.423509],
        1377533.452035,
        "121111233111331111113443443344443444444434444343334343443434",
    ),
    (
        WINE,
        "manhattan",
        [1424.740000, 649.920000, 621.630000],
        1431268.379983,
        "121111233111331111113443443344443444444434444343334343443434",
    ),
    (
        MOONS,
        "euclidean",
        [9.397425, 5.521811, 4.968232],
        11806.982937,
        "122321232232232432112433341212312131314421413414324422343432",
    ),
    (
        MOONS,
        "manhattan",
        [10.628100, 7.343200, 6.907099],
        14035.329850,
        "122321232232232432112433341212312131314421413414324422343332",
    ),
    (
        NOISE,
        "euclidean",
        [10.920163, 10.237738, 8.055665],
        15579.811721,
        "123224442332311333434343234342111121212212113134344411231413",
    ),
    (
        NOISE,
        "manhattan",
        [15.407600, 11.993818, 11.660999],
        21102.906028,
        "123223332332344334343434242331141124212242413133323311231343",
    ),
]


@pytest.mark.parametrize(("X", "metric", "heights", "cophenetic", "labels"), R_ANSWERS)
def test_the_tree_is_that_of_r(X, metric, heights, cophenetic, labels):
    model = Divisive(4, metric=metric).fit(X)
    tree = model.linkage_matrix_
    assert hierarchy.is_valid_linkage(tree) and hierarchy.is_monotonic(tree)
    assert tree[::-1, 2][:3] == pytest.approx(heights, abs=1e-6)
    assert hierarchy.cophenet(tree).sum() == pytest.approx(cophenetic, abs=1e-5)
    assert "".join(map(str, model.labels_ + 1)) == labels


def test_ties_on_the_eight_points_fall_as_in_r():
    tree = Divisive().fit(data.eight_points()).linkage_matrix_
    assert hierarchy.cophenet(tree).sum() == pytest.approx(103.714777)


def test_each_height_is_a_diameter():
    D, tree = pairwise(NOISE), Divisive().fit(NOISE).linkage_matrix_
    for node in hierarchy.to_tree(tree, rd=True)[1][len(NOISE) :]:
        assert node.dist == D[np.ix_(node.pre_order(), node.pre_order())].max()


def test_a_trace_by_hand():
    steps = list(Divisive(2).steps([[0], [3], [7], [12], [18]]))
    assert [step.second.tolist() for step in steps] == [[], [4], [4, 3], [4, 3]]
    assert "x5, 12.5 from the others" in steps[1].sentence
    assert "8.67 from the rest and only 6 from" in steps[2].sentence
    assert (steps[3].height, steps[3].labels.tolist()) == (18, [0, 0, 0, 1, 1])


def test_an_infinite_distance_is_refused():
    with pytest.raises(InputError, match="rows 0 and 1 is inf"):
        Divisive(metric="log_range").fit([[0], [1]])
