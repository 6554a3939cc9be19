"""What the built site holds, and what it must not."""

import inspect
import json
import shutil
from functools import cache
from importlib import import_module
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from course_lib.launch.lessons import lessons
from tests.coursework.leaks import secrets_in
from website.prose_pages import ROOT
from website.reference import NAMESPACES


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(path):
    return {tag["id"] for tag in parsed(path).select("[id]")}


def test_no_internal_link_is_broken(site, name):
    here = site / name
    for tag in parsed(here).select("a[href], link[href], img[src], script[src]"):
        url = urlsplit(tag.get("href") or tag["src"])
        if not url.scheme:
            target = (here.parent / unquote(url.path)).resolve() if url.path else here
            assert target.is_file() and target.is_relative_to(site), url
            assert not url.fragment or unquote(url.fragment) in anchors(target), url


def test_every_frame_is_there_and_every_figure_is_described(site):
    for lesson in lessons():
        page = parsed(site / "notebooks" / f"{lesson.stem}.html")
        assert len(page.select("article figure")) == lesson.read_text("utf-8").count('"alt":')
        assert all(len(image["alt"].split()) >= 5 for image in page.select("article img"))
        for script in page.select("figure script"):
            for strip in json.loads(script.string)["strips"].values():
                assert all((site / "notebooks" / f["src"]).is_file() for f in strip if f["src"])


def test_the_contents_list_every_lesson_and_every_page_of_the_manual(site):
    listed = {link["href"] for link in parsed(site / "index.html").select("nav.bd-links a")}
    sources = [*lessons(), *ROOT.glob("docs/*.md")]
    assert {path.relative_to(ROOT).with_suffix(".html").as_posix() for path in sources} <= listed


def test_the_reference_has_every_public_name_and_the_estimators_own_methods(site):
    documented = set().union(*map(anchors, site.glob("reference/*.html")))
    for module in map(import_module, NAMESPACES):
        names = [name for name in module.__all__ if not inspect.ismodule(getattr(module, name))]
        assert {f"{module.__name__}.{name}" for name in names} <= documented
    assert {"course_lib.BSAS.fit", "course_lib.BSAS.steps"} <= documented
    assert "course_lib.BSAS.get_metadata_routing" not in documented


def test_no_graded_solution_is_published(site, tmp_path):
    assert not [path for path in site.rglob("*") if path.suffix in {".ipynb", ".py"}]
    shutil.copytree(site, tmp_path / "text", ignore=shutil.ignore_patterns("frames", "katex"))
    assert secrets_in(tmp_path / "text") == {}
