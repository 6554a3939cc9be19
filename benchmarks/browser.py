"""From a key press on a slider to the new picture on the screen, in JupyterLab and Chromium."""

import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.lessons import notebooks, one_core
from benchmarks.race import Clock
from tests.browser.chromium import chromium
from tests.browser.lab import COURSE_COMMAND, Lab, jupyter_lab

_TIME_MOVES = """async cell => {
    const handle = cell.querySelector('[role=slider]');
    const picture = cell.querySelector('img.widget-image');
    const atTop = handle.ariaValueNow === handle.ariaValueMax;
    const times = [];
    for (let move = 0; move < 20; move++) {
        const shown = new Promise(done => picture.addEventListener('load', done, {once: true}));
        const key = (move % 2 === 0) !== atTop ? 'End' : 'Home';
        const began = performance.now();
        handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
        await shown;
        await new Promise(requestAnimationFrame);
        times.push(performance.now() - began);
        await new Promise(done => setTimeout(done, 100));
    }
    return times;
}"""


def report(only: str, clock: Clock) -> None:
    """Browser, server and kernel share one core. Each move goes from one end to the other."""
    print("| Lesson 03 | Median, ms | Slowest of 20, ms |\n" + "|---" * 3 + "|")
    (lesson,) = notebooks("03_")
    with TemporaryDirectory() as scratch, one_core():
        folder = Path(scratch, "work")
        folder.mkdir()
        shutil.copy(lesson, folder)
        command = [*COURSE_COMMAND, f"--folder={folder}"]
        with jupyter_lab(command, Path(scratch)) as server, chromium() as browser:
            lab = Lab(browser, server)
            lab.open(lesson.name)
            lab.run_all()
            for name, text in [("threshold", "cap=IntSlider"), ("plateau", "structure=Float")]:
                cell = lab.cell(text)
                cell.locator("img.widget-image").wait_for()
                times = cell.evaluate(_TIME_MOVES)
                print(f"| {name} | {median(times):.0f} | {max(times):.0f} |")
