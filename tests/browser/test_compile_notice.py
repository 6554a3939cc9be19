from playwright.sync_api import expect

# The loop is new to the kernel, so it compiles. The cell then waits for the test to look.
CELL = """
import pathlib, time
import numba
from course_lib import explore

numba.njit(lambda: 1)()
while not pathlib.Path("seen").exists():
    time.sleep(0.05)
"""


def test_a_cell_says_why_it_waits_and_then_stops_saying_it(lab):
    lab.open_cells(CELL, name="notice.ipynb")
    lab.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells'); }")
    notice = lab.notebook.get_by_text("Compiling a loop to machine code")
    try:
        expect(notice).to_be_visible()
    finally:
        (lab.server.folder / "seen").touch()
    expect(notice).to_be_hidden()
    assert "Compiling" not in lab.save()
