"""Where the lessons are, and giving a student a copy to work in."""

from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

#: A wheel carries the lessons inside the package. A checkout has them beside it.
IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()
ORIGINALS = (_PACKAGE.parent if IN_CHECKOUT else _PACKAGE) / "notebooks"


def lessons() -> list[Path]:
    """The course's own notebooks, in order."""
    return sorted(ORIGINALS.glob("[0-9][0-9]_*.ipynb"))


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return the new files. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in lessons():
        target = folder / lesson.name
        # Bytes alone: the permissions of a read-only installation must not come with them.
        with suppress(FileExistsError), target.open("xb") as copy:
            try:
                copy.write(lesson.read_bytes())
                copy.flush()
            except BaseException:  # half a lesson would be taken for the student's, and kept
                with suppress(OSError):
                    copy.close()
                target.unlink()
                raise
            copied.append(target)
    return copied
