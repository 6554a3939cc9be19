"""The ``clustering-course`` command."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from course_lib.launch.lessons import IN_CHECKOUT, ORIGINALS, copy_lessons, lessons

WORKING_FOLDER = "~/clustering-lessons"


def main(arguments: Sequence[str] | None = None) -> None:
    """Open the course in JupyterLab, or only copy or compile its lessons."""
    parser = _parser()
    options, for_jupyter = parser.parse_known_args(arguments)
    if for_jupyter and (options.copy or options.compile):
        parser.error(f"JupyterLab is not being started, so this has no use: {for_jupyter[0]}")
    if not lessons():
        raise SystemExit(f"There are no lessons in {ORIGINALS}. Install the course again.")
    if options.compile:
        _compile()
    elif options.copy:
        _copy(options.copy)
    elif IN_CHECKOUT and not options.folder:
        _open(ORIGINALS, for_jupyter)
    else:
        folder = options.folder or _folder(WORKING_FOLDER)
        _copy(folder)
        _open(folder, for_jupyter)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="clustering-course",
        description="Open the course in JupyterLab. A file of yours is never overwritten.",
        epilog="Other arguments, such as --port=8890 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    job = parser.add_mutually_exclusive_group()
    job.add_argument(
        "--folder",
        "--notebook-dir",
        "--ServerApp.root_dir",
        type=_folder,
        metavar="DIR",
        help="work in DIR, first copying the lessons that it lacks "
        f"(default: notebooks/ in a checkout, and otherwise {WORKING_FOLDER})",
    )
    job.add_argument("--copy", type=_folder, metavar="DIR", help="only copy the lessons to DIR")
    job.add_argument(
        "--compile",
        action="store_true",
        help="only compile every loop that the lessons use, so that no cell has to wait for it",
    )
    return parser


def _folder(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _copy(folder: Path) -> None:
    try:
        copied = len(copy_lessons(folder))
    except OSError as error:
        reason = "it is a file" if folder.is_file() else error.strerror
        raise SystemExit(f"Cannot copy the lessons to {folder}: {reason}.") from None
    kept = len(lessons()) - copied
    print(f"Lessons in {folder}: {copied} copied, {kept} already there and left alone.", flush=True)


def _compile() -> None:
    # Imported here, like JupyterLab below: each takes seconds that the other jobs need not wait.
    from course_lib.launch.rehearsal import in_own_processes, rehearse

    print("Running each lesson and moving its controls. This takes a few minutes.", flush=True)
    for lesson, _ in zip(lessons(), in_own_processes(rehearse, lessons())):
        print(f"Compiled {lesson.stem}", flush=True)


def _open(folder: Path, for_jupyter: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    ours = [f"--ServerApp.root_dir={folder}"]
    if not any(argument.startswith("--LabApp.default_url") for argument in for_jupyter):
        ours.append(f"--LabApp.default_url=/lab/tree/{lessons()[0].name}")
    LabApp.launch_instance([*ours, *for_jupyter])
