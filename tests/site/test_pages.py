"""The site in a real browser, at a phone's width, with only loopback in reach."""

import json

import pytest
from playwright.sync_api import expect

from course_lib.launch.lessons import lessons

LESSON = "notebooks/03_sequential_clustering.html"
LOAD_EVERY_PICTURE = """() => Promise.all([...document.querySelectorAll('article img')]
    .map(image => { image.loading = 'eager'; return image.decode(); }))"""
BYTES_FETCHED = """() => ['navigation', 'resource'].flatMap(t => performance.getEntriesByType(t))
    .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""
PROSE = """() => {
    const article = document.querySelector('article')?.cloneNode(true);
    article?.querySelectorAll('.math, pre, code, script, .cell_output').forEach(e => e.remove());
    return article?.textContent ?? '';
}"""


def test_a_page_shows_its_maths_and_pictures_within_a_phones_width(page, name):
    page.goto(name)
    page.evaluate(LOAD_EVERY_PICTURE)
    page.evaluate("document.fonts.ready.then(() => {})")
    assert page.locator(".math:not(:has(.katex))").all_inner_texts() == []
    assert "$$" not in page.evaluate(PROSE) and "\\frac" not in page.evaluate(PROSE)
    assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.evaluate(BYTES_FETCHED) < 5_000_000


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_every_explorer_has_labelled_controls_that_work_from_the_keyboard(page, lesson):
    page.goto(f"notebooks/{lesson.stem}.html")
    explorers = page.locator("figure.explorer").all()
    assert len(explorers) >= (1 if lesson.name.startswith("00") else 4)
    for explorer in explorers:
        frames = json.loads(explorer.locator("script").text_content())
        names = [frames["main"]["name"], *(other["name"] for other in frames["others"])]
        controls = explorer.locator("input, select").all()
        assert len(controls) == len(names)
        for control, label in zip(controls, names):
            assert label
            expect(control).to_have_accessible_name(label)

        choice = [other["start"] for other in frames["others"]]
        strip = frames["strips"][",".join(map(str, choice))]
        assert len({frame["src"] for frame in strip}) > 1
        for key, frame in (("Home", strip[0]), ("End", strip[-1])):
            controls[0].press(key)
            expect_frame(explorer, frame)
        controls[0].press("Home")
        for place, (control, other) in enumerate(zip(controls[1:], frames["others"])):
            control.press("End")
            choice[place] = len(other["labels"]) - 1
            expect_frame(explorer, frames["strips"][",".join(map(str, choice))][0])


def expect_frame(explorer, frame):
    expect(explorer.get_by_role("status")).to_contain_text(frame["text"])
    if frame["src"]:
        expect(explorer.locator("img")).to_have_attribute("src", frame["src"])
    else:
        expect(explorer.locator("img")).to_be_hidden()


def test_a_slider_changes_its_picture_and_fetches_it_only_then(page):
    fetched = []
    page.on("request", lambda request: "/frames/" in request.url and fetched.append(request.url))
    page.goto(LESSON)
    page.evaluate(LOAD_EVERY_PICTURE)
    assert len(fetched) <= page.locator("article img").count()

    explorer = page.locator("figure.explorer", has=page.get_by_role("slider", name="queue"))
    before = explorer.locator("img").screenshot()
    expect(explorer.get_by_role("status")).to_contain_text("3 clusters")
    explorer.get_by_role("slider").press("End")
    expect(explorer.get_by_role("status")).to_contain_text("x8, x4: 2 clusters")
    assert explorer.locator("img").screenshot() != before


def test_a_run_is_stepped_and_played(page):
    page.goto(LESSON)
    run = page.locator("figure.explorer").first
    caption = run.get_by_role("status")
    expect(caption).to_contain_text("x4 is 3.00 from C1")
    run.get_by_role("button", name="Back").press("Enter")
    expect(caption).to_contain_text("x3 is 1.41 from C2")
    run.get_by_role("button", name="Forward").press("Space")
    expect(caption).to_contain_text("x4 is 3.00 from C1")
    run.get_by_role("button", name="Play").press("Enter")
    expect(caption).to_contain_text("x8")
    expect(run.get_by_role("button", name="Play")).to_be_visible()


def test_with_no_script_a_lesson_keeps_its_pictures_and_captions(browser, address):
    page = browser.new_page(java_script_enabled=False)
    page.goto(address + LESSON)
    expect(page.locator("figure.explorer img").first).to_be_visible()
    expect(page.locator("figure.explorer").first).to_contain_text("x4 is 3.00 from C1")
    page.context.close()


def test_search_finds_a_lesson_and_the_reference(page):
    page.goto("search.html?q=TTSAS")
    results = page.locator("#search-results")
    expect(results).to_contain_text("Search finished")
    expect(results.locator(f"a[href*='{LESSON}']").first).to_be_visible()
    expect(results.locator("a[href*='#course_lib.TTSAS']").first).to_be_visible()
