"""The hidden tests pass right answers for any student, and fail what they are meant to."""

import ast

import pytest

from tests.coursework.in_process import ASSIGNMENTS, failures, is_test, source

READY_MADE = {
    "a1_measures": "distance_table = lambda X, Y, p, weights: course_lib.pairwise("
    "X, Y, metric='minkowski', p=p, weights=weights)",
    "a2_kmeans": "weighted_lloyd = lambda X, weights, centres: course_lib.KMeans(len(centres), "
    "init=centres).fit(np.repeat(X, weights.astype(int), axis=0)).cluster_centers_",
    "a3_medoids": "mixed_dissimilarities = lambda table, kinds: "
    "course_lib.gower(table, kinds=kinds)",
    "a4_validation": "mean_silhouette = lambda D, labels: "
    "course_lib.silhouette(D, labels, metric='precomputed').mean()",
}
SLIPS = [
    ("a1_measures", ".astype(float)", "", "awkward_distances"),
    ("a1_measures", "np.nanmean(np.abs(known - middle), axis=0)", "known.std(0)", "usual_scores"),
    (
        "a1_measures",
        "np.where(varies, deviation",
        "np.where(deviation, deviation",
        "awkward_scores",
    ),
    (
        "a1_measures",
        "np.median(D[m, members])",
        "np.sort(D[m, members])[len(members) // 2]",
        "awkward_centres",
    ),
    ("a2_kmeans", "len(means) < cap", "len(means) <= cap", "awkward_summaries"),
    ("a2_kmeans", "> threshold", ">= threshold", "awkward_summaries"),
    ("a2_kmeans", "centres.astype(float), None", "centres, None", "usual_descents"),
    ("a2_kmeans", "odds = weights * ", "odds = ", "usual_chances"),
    ("a3_medoids", "len(column.cat.categories)", "column.nunique()", "awkward_tables"),
    (
        "a3_medoids",
        "counted += counts",
        "counted += counts | ~(present[:, None] & present)",
        "gappy_tables",
    ),
    ("a4_validation", " * np.sqrt(2 * np.pi)", "", "usual_rounds"),
    (
        "a4_validation",
        "np.where(is_core, D[border], np.inf).argmin()",
        "(is_core & near[border]).argmax()",
        "awkward_density",
    ),
]


@pytest.mark.parametrize("assignment", [*ASSIGNMENTS, "project"])
def test_there_are_100_marks_and_a_guide_to_each_written_answer(assignment):
    cells = source(assignment).cells
    marks = [cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells]
    assert sum(marks) == 100
    written = [cell for cell, mark in zip(cells, marks) if mark and not is_test(cell)]
    assert len(written) == sum("BEGIN MARK SCHEME" in cell.source for cell in cells) >= 3
    assert all("BEGIN HIDDEN TESTS" in cell.source for cell in cells if is_test(cell))


@pytest.mark.parametrize("student", ["ab123", "20270042", "Zoë.Ng"])
@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_model_solution_passes_for_any_student(assignment, student):
    assert failures(assignment, student, typed_id=f" {student.upper()}") == {}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_neighbours_numbers_fail(assignment):
    cells = [cell.id for cell in source(assignment).cells if is_test(cell)]
    personal = {name for name in cells if name.startswith("own_") or name.endswith("_by_hand")}
    assert failures(assignment, "ab124", typed_id="ab123").keys() == personal


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_function_that_only_calls_the_library_earns_nothing(assignment):
    name = ast.parse(READY_MADE[assignment]).body[0].targets[0].id
    wrapper = f"import course_lib\n{READY_MADE[assignment]}"
    failed = failures(
        assignment, "ab123", edit=lambda code: wrapper if f"def {name}(" in code else code
    )
    its_cells = [cell.id for cell in source(assignment).cells if f"({name})" in cell.source]
    assert its_cells and failed.keys() >= set(its_cells)
    assert "It calls course_lib" in str(failed[its_cells[0]])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("assignment", "right", "wrong", "cell"), SLIPS)
def test_a_typical_slip_loses_the_marks_for_it(assignment, right, wrong, cell):
    assert cell in failures(assignment, "ab123", edit=lambda code: code.replace(right, wrong))
