"""pyproject.toml says what the course needs. The code and the two conda files must agree."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
REQUIRED = SETTINGS["project"]["dependencies"]
#: conda-forge's "matplotlib" brings Qt with it.
ON_CONDA = [requirement.replace("matplotlib", "matplotlib-base") for requirement in REQUIRED]
#: pandas imports it, to read and write spreadsheets.
NEEDED_INDIRECTLY = {"openpyxl"}


def conda_list(path):
    return yaml.safe_load((ROOT / path).read_text(encoding="utf-8"))["dependencies"]


def project_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported_projects():
    modules = set()
    for file in (ROOT / "course_lib").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    owners = packages_distributions()
    foreign = modules - {"course_lib", *sys.stdlib_module_names}
    return {project_name(owners.get(module, [module])[0]) for module in foreign}


def test_the_package_declares_what_it_imports_and_no_more():
    assert imported_projects() | NEEDED_INDIRECTLY == set(map(project_name, REQUIRED))


def test_the_conda_environment_has_the_course_and_its_tests():
    python = "python" + SETTINGS["project"]["requires-python"]
    tests = SETTINGS["dependency-groups"]["test"]
    course = ["pip", {"pip": ["--editable ."]}]
    assert conda_list("environment.yml") == [python, *ON_CONDA, *tests, *course]


def test_binder_has_the_course_on_a_pinned_python_that_it_supports():
    python, *others = conda_list("binder/environment.yml")
    assert others == [*ON_CONDA, "pip"]
    pinned = re.fullmatch(r"python=3\.(\d+)", python)[1]
    assert int(pinned) >= int(SETTINGS["project"]["requires-python"].removeprefix(">=3."))
