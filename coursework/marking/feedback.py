"""Taking the hidden tests and marking guides out of feedback, where nbgrader would show them."""

from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_output

from marking.regions import RESTORED

_REASONS = {
    "AssertionError": "A check in this cell failed.",
    "NotImplementedError": "This was not attempted.",
    "NameError": "A name is not defined. Was an earlier part left out, or did it fail?",
    "CellTimeoutError": "This ran for too long, and was stopped.",
    "KeyboardInterrupt": "This ran for too long, and was stopped.",
}


class KeepSecrets(Preprocessor):
    """Remove the secret regions, and replace outputs with a sentence on what went wrong.

    No output of a notebook with hidden tests is safe: a traceback quotes them, a student's
    ``print`` shows their inputs, and any later cell can list the kernel's history.
    """

    enabled = True  # nbconvert silently skips a preprocessor that does not say so

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        tested = any("BEGIN HIDDEN TESTS" in cell.source for cell in nb.cells)
        nb.metadata.pop("widgets", None)
        for cell in nb.cells:
            cell.source = RESTORED.sub("", cell.source).rstrip()
            if tested and cell.cell_type == "code":
                errors = [output for output in cell.outputs if output.output_type == "error"]
                cell.outputs = [new_output("stream", text=_reason(each)) for each in errors[:1]]
        return nb, resources


def _reason(error: NotebookNode) -> str:
    if error.ename == "Shortfall":
        return f"A hidden test failed. {error.evalue}"
    return _REASONS.get(error.ename, f"The code raised {error.ename}.")
