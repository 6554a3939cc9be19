"""What students are given: the wheel and the student edition."""

import os
import shutil
import subprocess
import zipfile

import pytest

from tests.coursework.in_process import ASSIGNMENTS, COURSEWORK
from tests.coursework.leaks import SECRETS, secrets_in


@pytest.fixture(scope="module")
def edition(instructor, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "student edition"
    instructor.run("marking.edition", folder)
    return folder


def released(folder):
    return sorted(path.stem for path in folder.glob("notebooks/assignments/*/*.ipynb"))


def unpacked_wheel(project, folder):
    uv = os.environ.get("UV", "uv")  # "uv run" sets it, even where uv is not on the path
    subprocess.run([uv, "build", "-q", "--wheel", "-o", folder, project], check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "unpacked")
    return folder / "unpacked"


def test_the_search_finds_every_secret_where_it_is_kept():
    assert {kind: set(lines) for kind, lines in secrets_in(COURSEWORK).items()} == SECRETS


def test_the_wheel_holds_no_secret(instructor, tmp_path):
    assert secrets_in(unpacked_wheel(instructor.folder.parent, tmp_path)) == {}


def test_the_edition_holds_no_secret_and_no_history(edition):
    assert secrets_in(edition) == {}
    assert not [*edition.rglob(".git"), *edition.rglob("*.db"), *edition.rglob("coursework")]


def test_the_edition_is_a_whole_course_that_binder_can_build(edition, tmp_path):
    assert released(edition) == [*ASSIGNMENTS, "project"]
    assert os.access(edition / "binder/start", os.X_OK)
    assert (edition / "binder/environment.yml").is_file()
    lessons = unpacked_wheel(edition, tmp_path).glob("course_lib/notebooks/*.ipynb")
    assert len(list(lessons)) == len(list(COURSEWORK.parent.glob("notebooks/[01]*.ipynb")))


def test_an_update_changes_the_assignments_and_leaves_other_files(instructor, tmp_path):
    (tmp_path / ".git").mkdir()
    instructor.run("marking.edition", tmp_path, "a1_measures", "a3_medoids")
    (tmp_path / "notebooks/timetable.md").write_text("Mondays")
    instructor.run("marking.edition", tmp_path, "a1_measures", "a2_kmeans")
    assert released(tmp_path) == ["a1_measures", "a2_kmeans"]
    assert (tmp_path / ".git").is_dir() and (tmp_path / "notebooks/timetable.md").is_file()


def test_a_folder_in_use_or_in_the_repository_is_refused(instructor, tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    assert "neither empty nor" in instructor.run("marking.edition", tmp_path, succeeds=False)
    assert (tmp_path / "README.md").read_text() == "Mine"
    assert "outside" in instructor.run("marking.edition", "../class", succeeds=False)
    assert "a1_measures" in instructor.run("marking.edition", tmp_path / "x", "a1", succeeds=False)


def test_a_solution_among_the_released_files_stops_it(instructor, tmp_path):
    stray = instructor.folder / "release/a1_measures/mine.ipynb"
    shutil.copy(instructor.folder / "source/a1_measures/a1_measures.ipynb", stray)
    try:
        assert "mine.ipynb" in instructor.run("marking.edition", tmp_path, succeeds=False)
    finally:
        stray.unlink()
    assert list(tmp_path.iterdir()) == []
