import copy

import pytest
from nbformat import v4

from course_lib.launch.saving import before_saving

VIEW = {"application/vnd.jupyter.widget-view+json": {"model_id": "abc"}}


def saved(source):
    outputs = [
        v4.new_output("stream", text="printed"),
        v4.new_output("display_data", VIEW),
        v4.new_output("display_data", VIEW | {"image/png": "AAAA"}),
    ]
    cells = [v4.new_markdown_cell("Prose"), v4.new_code_cell(source, outputs=outputs)]
    return {"type": "notebook", "content": v4.new_notebook(cells=cells, metadata={"widgets": {}})}


@pytest.mark.parametrize("source", ["import course_lib", ["x = 1\n", "from course_lib import a"]])
def test_a_lesson_keeps_its_pictures_and_loses_its_widgets(source):
    model = saved(source)
    before_saving(model=model, path="a.ipynb", contents_manager=None)
    printed, picture = model["content"].cells[1].outputs
    assert (printed.text, picture.data) == ("printed", {"image/png": "AAAA"})
    assert "widgets" not in model["content"].metadata


@pytest.mark.parametrize(
    "model",
    [saved("import numpy"), {"type": "file", "content": "course_lib"}, {"type": "directory"}],
)
def test_everything_else_is_saved_as_it_is(model):
    before = copy.deepcopy(model)
    before_saving(model=model, path="a", contents_manager=None)
    assert model == before
