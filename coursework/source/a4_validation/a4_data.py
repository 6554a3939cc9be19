"""Your own data for assignment 4. It is illustrative, and drawn from your student ID."""

import numpy as np

from course_lib.practice.seeding import student_generator


def posts(student_id: str) -> list[int]:
    """Five positions on a line, no two pairs of them equally far apart."""
    rng = student_generator(student_id, "posts")
    while True:
        x = np.sort(rng.permutation(50)[:5])
        if len(np.unique(np.abs(x[:, None] - x))) == 11:
            return x.tolist()


def probe_and_centres(student_id: str) -> tuple[list[int], list[list[int]]]:
    """A point in the plane, and three centres."""
    cells = student_generator(student_id, "probe").permutation(64)[:4]
    probe, *centres = np.column_stack(divmod(cells, 8)).tolist()
    return probe, centres


def surveys(student_id: str) -> dict[str, np.ndarray]:
    """The positions of 150 plants at each of three sites, in metres."""
    rng = student_generator(student_id, "surveys")

    def circle(n: int, radius: float) -> np.ndarray:
        angles = 2 * np.pi * (np.arange(n) / n + rng.rand())
        return radius * np.column_stack([np.cos(angles), np.sin(angles)])

    sites = [
        np.vstack([circle(50, 2), circle(100, 5)]) + rng.normal(0, 0.2, (150, 2)),
        np.repeat(circle(3, 3.5), 50, axis=0) + rng.normal(0, rng.uniform(0.7, 1), (150, 2)),
        rng.normal(size=(150, 2)) * [2.5, rng.uniform(0.3, 0.5)],
    ]
    return {name: rng.permutation(sites[i]) for name, i in zip("ABC", rng.permutation(3))}


def look_alikes(X: np.ndarray) -> list[np.ndarray]:
    """Nineteen samples of one Gaussian cloud, with the size, mean and covariance of `X`."""
    rng = np.random.RandomState(0)
    stretch = np.linalg.cholesky(np.cov(X.T)).T
    return [X.mean(axis=0) + rng.normal(size=X.shape) @ stretch for _ in range(19)]
