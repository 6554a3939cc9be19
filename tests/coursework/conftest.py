"""A copy of the repository in which an instructor has generated every assignment."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.coursework.in_process import COURSEWORK


@dataclass
class Instructor:
    folder: Path

    def run(self, module, *arguments, succeeds=True):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        # nbgrader looks for alembic on the path, as if its environment were activated.
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=os.environ | path,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture(scope="session")
def instructor(tmp_path_factory):
    copy = tmp_path_factory.mktemp("instructor") / "course"
    listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listed, cwd=COURSEWORK.parent, text=True).split("\0")
    for name in names:
        if (COURSEWORK.parent / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(COURSEWORK.parent / name, copy / name)
    subprocess.run(["git", "init", "-q", copy], check=True)
    instructor = Instructor(copy / "coursework")
    instructor.run("nbgrader", "generate_assignment", "*")
    return instructor
