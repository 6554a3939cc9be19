"""Refusing a table that would not fit, before it is allocated."""

from functools import cache
from pathlib import Path

import psutil

from course_lib.core.errors import InputError

# Binder and JupyterHub cap a container's memory, and psutil sees only the host's.
_CONTAINER_LIMITS = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]

USE_CLARA = 'Work on a sample, or use KMedoids(method="clara"), which needs no full matrix.'


@cache
def memory_budget() -> int:
    """Bytes that one table may take: half of what the machine or its container has."""
    limits = [Path(path).read_text().strip() for path in _CONTAINER_LIMITS if Path(path).exists()]
    return min([psutil.virtual_memory().total, *(int(n) for n in limits if n.isdigit())]) // 2


def check_matrix_fits(n_rows: int, n_columns: int, advice: str = USE_CLARA) -> None:
    """Refuse a float64 matrix of this shape if it is over the `memory_budget`."""
    needed = 8 * n_rows * n_columns
    if needed > memory_budget():
        raise InputError(
            f"A {n_rows:,} by {n_columns:,} matrix needs {needed / 1e9:,.1f} GB, and the limit "
            f"here is {memory_budget() / 1e9:,.1f} GB, half of the memory. {advice}"
        )
