"""Saving a notebook so that it reopens with pictures, and not with dead widgets."""

from typing import Any

_WIDGET_OUTPUT = "application/vnd.jupyter.widget-"


def strip_widgets(notebook: dict[str, Any]) -> None:
    """Remove widget views and state, in place, leaving the still copy that each view came with."""
    notebook.get("metadata", {}).pop("widgets", None)
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            for kind in [
                kind for kind in output.get("data", {}) if kind.startswith(_WIDGET_OUTPUT)
            ]:
                del output["data"][kind]
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if output.get("data") != {}]
