"""The manual keeps up with the lessons, and its examples run."""

import re
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[1]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))[1:]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_listed_and_its_key_terms_are_in_the_glossary(lesson):
    assert lesson.name in text("README.md")
    assert lesson.name in text("notebooks/00_start_here.ipynb")
    prose = "\n".join(cell.source for cell in nbformat.read(lesson, as_version=4).cells)
    table = re.search(r"^#+ Key terms\n(.*?)^#", prose, re.S | re.M)[1]
    terms = [line for line in table.splitlines() if line.startswith("|")][2:]
    assert len(terms) >= 5
    assert [term for term in terms if term not in text("docs/glossary.md")] == []


def test_the_readme_links_every_page():
    pages = [f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")]
    assert [page for page in pages if page not in text("README.md")] == []


@pytest.mark.parametrize("page", ["README.md", "docs/contributing.md"])
def test_the_python_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", text(page), re.S)
    assert examples
    for example in examples:
        exec(example, {})
