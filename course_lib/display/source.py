"""Listing the package's own source in a lesson."""

import ast
import inspect
import textwrap
from typing import Any

from course_lib.display.output import publish


def listing(routine: Any) -> str:
    """The source of a function or class, less its decorators and type annotations."""
    source = textwrap.dedent(inspect.getsource(getattr(routine, "py_func", routine)))
    lines = source.splitlines()
    kinds = ast.FunctionDef | ast.ClassDef
    definitions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds)]
    for node in sorted(definitions, key=lambda node: -node.lineno):
        first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        if isinstance(node, ast.ClassDef) or node.returns is None:
            del lines[first - 1 : node.lineno - 1]
            continue
        for argument in ast.walk(node.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        header = f"{' ' * node.col_offset}def {node.name}({ast.unparse(node.args)}):"
        lines[first - 1 : node.returns.end_lineno] = [header]
    return "\n".join(line.partition("  # type: ignore")[0] for line in lines)


def show_source(*routines: Any) -> None:
    """List functions or classes from the package: the very code that runs.

    Decorators and type annotations are left out, so that a listing fits a projector.

    Examples
    --------
    >>> from course_lib.algorithms.growing import found_cluster
    >>> print(listing(found_cluster).splitlines()[0])
    def found_cluster(clusters, X, i):
    """
    code = "\n\n\n".join(listing(routine) for routine in routines)
    publish({"text/markdown": f"```python\n{code}\n```", "text/plain": code})
