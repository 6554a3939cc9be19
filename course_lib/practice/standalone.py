"""A solution's source, complete enough to paste into a cell and run."""

import ast
import inspect
import symtable
import sys
from collections.abc import Callable
from typing import Any

from course_lib.display.source import listing


def standalone(function: Callable[..., Any]) -> str:
    """List a function after the imports, values and functions of its module that it uses."""
    module = sys.modules[function.__module__]
    providers = _providers(inspect.getsource(module), vars(module))
    needed = [function.__name__]
    for name in needed:
        used = _globals_in(symtable.symtable(providers[name], name, "exec"))
        needed += (used & providers.keys()).difference(needed)
    parts = list(dict.fromkeys(code for name, code in providers.items() if name in needed))
    imports = [code for code in parts if code.startswith(("import ", "from "))]
    return "\n\n\n".join(["\n".join(imports), *parts[len(imports) :]]).strip()


def _globals_in(scope: symtable.SymbolTable) -> set[str]:
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return own.union(*map(_globals_in, scope.get_children()))


def _providers(source: str, namespace: dict[str, Any]) -> dict[str, str]:
    """The code that gives each of a module's names its meaning, in the module's order."""
    providers = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                providers[alias.asname or alias.name] = f"{origin}import {ast.unparse(alias)}"
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            providers[node.name] = listing(namespace[node.name])
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            for name in ast.walk(target):
                if isinstance(name, ast.Name):
                    providers[name.id] = ast.get_source_segment(source, node) or ""
    return providers
