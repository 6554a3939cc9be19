"""Exercises and quizzes in a real JupyterLab."""

from playwright.sync_api import expect

from course_lib.practice import catalogue


def test_an_exercise_is_marked_and_its_help_is_never_saved(lab):
    lab.open_cells(
        "from course_lib.practice import check",
        "def endless(counts):\n    while True:\n        pass\n\ncheck('3.3', endless)",
        "check('3.3', lambda counts: max(counts, key=counts.count))",
    )
    lab.run_all()
    expect(lab.cell("endless")).to_contain_text("still running, and was stopped")
    cell, exercise = lab.cell("lambda"), catalogue.exercise("3.3")
    expect(cell).to_contain_text("The smallest input that fails")
    cell.get_by_role("button", name="Hint").click()
    expect(cell).to_contain_text(exercise.hint[:40])
    expect(cell).not_to_contain_text(exercise.explanation[:40])
    cell.get_by_role("button", name="Solution").click()
    expect(cell).to_contain_text("def widest_plateau(counts):")
    saved = lab.save()
    assert exercise.hint[:40] not in saved and "widest_plateau" not in saved


def test_a_quiz_works_in_a_lesson_that_has_not_been_run(lab):
    lab.open("03_sequential_clustering.ipynb")
    cell, option = lab.cell("quiz(3)"), catalogue.questions(3)[0].options()[0]
    expect(cell.get_by_text(option.why)).to_be_hidden()
    cell.get_by_text(option.text).click()
    expect(cell.get_by_text(option.why)).to_be_visible()
