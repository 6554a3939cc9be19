"""What the course needs of a JupyterHub. Who may log in, and at what address, is up to the site."""

import sys
from pathlib import Path

c = get_config()  # noqa: F821

# Each start copies the lessons that the student lacks, and never overwrites one.
START = '"$0/clustering-course" --copy ~/clustering-lessons && exec "$0/jupyterhub-singleuser" "$@"'
c.Spawner.cmd = ["sh", "-c", START, str(Path(sys.executable).parent)]
c.Spawner.default_url = "/lab/tree/clustering-lessons/00_start_here.ipynb"
c.Spawner.http_timeout = 120  # a whole class starts at once

# One thread each: otherwise every student's kernel would take every core.
c.Spawner.environment = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"
)
# Each open lesson holds a kernel. Stop one that has been idle for an hour with no tab open on it.
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=3600"]
