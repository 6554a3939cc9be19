"""Saving a notebook so that it reopens with pictures, and not with dead widgets."""

from typing import Any

_WIDGET_OUTPUT = "application/vnd.jupyter.widget-"


def strip_widgets(notebook: dict[str, Any]) -> None:
    """Remove widget views and state, in place, leaving the still copy that each view came with."""
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            views = [kind for kind in output.get("data", {}) if kind.startswith(_WIDGET_OUTPUT)]
            for kind in views:
                del output["data"][kind]
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if output.get("data") != {}]


def before_saving(model: dict[str, Any], **_: Any) -> None:
    """Strip the notebooks that use this package. A shared server holds other people's too."""
    notebook = model.get("content")
    if model.get("type") != "notebook" or not isinstance(notebook, dict):
        return
    if any("course_lib" in "".join(cell.get("source", "")) for cell in notebook.get("cells", [])):
        strip_widgets(notebook)
