"""Write the student edition: ``python -m marking.edition FOLDER [ASSIGNMENT ...]``"""

import argparse
import shutil
from collections.abc import Sequence
from pathlib import Path

from marking.regions import MARKER

COURSEWORK = Path(__file__).resolve().parents[1]
REPOSITORY = COURSEWORK.parent
#: Lists what the last run wrote, so that the next touches nothing else.
MANIFEST = ".edition"
# What goes in is listed, rather than what stays out, so that a new file is private by default.
_PUBLIC = [
    "pyproject.toml",
    "environment.yml",
    "LICENSE*",
    ".gitignore",
    "binder/*",
    "course_lib/**/*",
    "notebooks/[0-9][0-9]_*.ipynb",
]
_LITTER = {"__pycache__", ".ipynb_checkpoints"}


def _files(folder: Path, pattern: str) -> list[Path]:
    found = [path.relative_to(folder) for path in folder.glob(pattern) if path.is_file()]
    return [path for path in found if not _LITTER & set(path.parts)]


def contents(assignments: Sequence[str]) -> dict[Path, Path]:
    """Each file of the edition, and the file that it is a copy of."""
    files = {name: REPOSITORY / name for kind in _PUBLIC for name in _files(REPOSITORY, kind)}
    files[Path("README.md")] = COURSEWORK / "student_readme.md"
    known = sorted(path.name for path in (COURSEWORK / "source").iterdir() if path.is_dir())
    for assignment in assignments:
        released = COURSEWORK / "release" / assignment
        if assignment not in known:
            raise SystemExit(f"There is no assignment {assignment}. There are {', '.join(known)}.")
        if not _files(released, "*.ipynb"):
            raise SystemExit(f"First run: nbgrader generate_assignment {assignment}")
        for name in _files(released, "**/*"):
            files["notebooks/assignments" / Path(assignment) / name] = released / name
    for original in files.values():
        if marker := MARKER.search(original.read_text(encoding="utf-8", errors="ignore")):
            raise SystemExit(f"Nothing was written, because {original} holds '{marker[0]}'.")
    return files


def write_edition(folder: Path, assignments: Sequence[str]) -> int:
    """Write the edition into a new or empty folder, or bring an earlier edition up to date."""
    if folder.is_relative_to(REPOSITORY):
        raise SystemExit(f"Choose a folder outside {REPOSITORY}, whose history has the solutions.")
    manifest = folder / MANIFEST
    in_use = folder.is_file() or any(path.name != ".git" for path in folder.glob("*"))
    if in_use and not manifest.is_file():
        raise SystemExit(f"{folder} is neither empty nor an earlier edition. Choose another.")
    files = contents(assignments)
    earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.is_file() else []
    for name in set(map(Path, earlier)) - files.keys():
        if (folder / name).resolve().is_relative_to(folder):
            (folder / name).unlink(missing_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    manifest.write_text("".join(f"{name.as_posix()}\n" for name in sorted(files)), encoding="utf-8")
    for name, original in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, folder / name)
    return len(files)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m marking.edition",
        description="Write the lessons, the library and the released assignments for students.",
    )
    parser.add_argument("folder", type=Path, help="new, empty, or an earlier edition")
    parser.add_argument("assignments", nargs="*", help="default: all that have been generated")
    options = parser.parse_args()
    generated = sorted({path.parent.name for path in COURSEWORK.glob("release/*/*.ipynb")})
    assignments = options.assignments or generated
    folder = options.folder.expanduser().resolve()
    count = write_edition(folder, assignments)
    print(f"Wrote {count} files to {folder}. Assignments: {', '.join(assignments) or 'none'}.")


if __name__ == "__main__":
    main()
