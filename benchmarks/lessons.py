"""Each notebook in a real kernel, on one core: its time, its memory and its first picture."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbclient import NotebookClient

from benchmarks.race import Clock
from course_lib.launch.lessons import lessons

_PEAK = "print(next(s.split()[1] for s in open('/proc/self/status') if s.startswith('VmHWM')))"


class Run(NamedTuple):
    """Seconds from starting the kernel, and the kernel's peak resident memory."""

    first_picture: float
    longest_cell: float
    total: float
    megabytes: float


def notebooks(only: str) -> list[Path]:
    return [path for path in lessons() if only in path.name]


@contextmanager
def one_core() -> Iterator[None]:
    """Confine this process, and those that it starts, to one core. Linux only."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def run(path: Path, **environment: str) -> Run:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(_PEAK))
    starts, ends, pictures = [], [], []

    def finished(cell: Any, **_: Any) -> None:
        ends.append(time.perf_counter())
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            pictures.append(ends[-1])

    client = NotebookClient(
        notebook,
        on_cell_execute=lambda **_: starts.append(time.perf_counter()),
        on_cell_executed=finished,
        extra_arguments=["--log-level=ERROR"],
    )
    with one_core():
        began = time.perf_counter()
        client.execute(env=os.environ | environment, cwd=path.parent)
    longest = max(end - start for start, end in zip(starts, ends))
    megabytes = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
    return Run(pictures[0] - began, longest, ends[-1] - began, megabytes)


def report(only: str, clock: Clock) -> None:
    """The figures once everything is compiled, as after ``clustering-course --compile``."""
    print("| Lesson | First picture, s | Whole notebook, s | Peak, MB |\n" + "|---" * 4 + "|")
    for path in notebooks(only):
        result = run(path)
        figures = f"{result.first_picture:.1f} | {result.total:.1f} | {result.megabytes:.0f}"
        print(f"| {path.stem} | {figures} |", flush=True)
