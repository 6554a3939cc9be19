"""The mixture, fuzzy c-means, the map and the silhouette, each doing the same work as its peer."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import cdist
from skfuzzy import cmeans
from sklearn import metrics, mixture
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning

from benchmarks.race import Case
from course_lib import FuzzyCMeans, GaussianMixture, KMeans, SelfOrganizingMap, data, silhouette

ROUNDS = 20
close = partial(np.allclose, rtol=1e-5, atol=1e-6)


def _planted(n: int, d: int, k: int) -> np.ndarray:
    """Groups that overlap, so that no method can treat the memberships as hard."""
    return make_blobs(n, d, centers=k, center_box=(-6 / d**0.5, 6 / d**0.5), random_state=0)[0]


def _digits() -> np.ndarray:
    """With a little noise, since some pixels are constant and many distances tie."""
    pixels = data.digits()[0].to_numpy()
    return np.ascontiguousarray(pixels + np.random.default_rng(0).normal(0, 0.5, pixels.shape))


def _mixture(name: str, X: np.ndarray, k: int) -> Case:
    centres = KMeans(k, init=X[:k], max_iter=3).fit(X).cluster_centers_
    settings = {"max_iter": ROUNDS, "tol": 0, "reg_covar": 0}
    ours = GaussianMixture(k, init=centres, **settings)
    first = next(ours.steps(X))
    theirs = mixture.GaussianMixture(
        k,
        weights_init=first.weights,
        means_init=first.means,
        precisions_init=np.linalg.inv(first.covariances),
        init_params="random_from_data",
        **settings,
    )

    def peer() -> np.ndarray:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return theirs.fit(X).means_

    peers = {"scikit-learn": peer}
    return Case("Gaussian mixture", f"{name}, k = {k}", lambda: ours.fit(X).means_, peers, close)


def _fuzzy(name: str, X: np.ndarray, k: int, m: float) -> Case:
    ours = FuzzyCMeans(k, m, init=X[:k] + 0.1, max_iter=ROUNDS, tol=0)
    first = next(ours.steps(X)).memberships.T.copy()
    peers = {"scikit-fuzzy": lambda: cmeans(X.T, k, m, 0, ROUNDS, init=first)[0]}
    shape = f"{name}, k = {k}, m = {m}"
    return Case("fuzzy c-means", shape, lambda: ours.fit(X).cluster_centers_, peers, close)


def _map(name: str, X: np.ndarray, side: int, updates: int) -> Case:
    first, radius = X[: side * side] + 0.1, side / 2
    ours = SelfOrganizingMap((side, side), n_updates=updates, init=first, shuffle=False)

    def peer() -> np.ndarray:
        som = MiniSom(side, side, X.shape[1], sigma=radius, learning_rate=0.5)
        # MiniSom has no public way to set its first weights or a schedule for the radius.
        som._weights = first.reshape(side, side, -1).copy()
        som._learning_rate_decay_function = lambda rate, t, n: rate * 0.02 ** (t / (n - 1))
        som._sigma_decay_function = lambda sigma, t, n: sigma * (0.5 / sigma) ** (t / (n - 1))
        som.train(X, updates)
        return som.get_weights().reshape(first.shape)

    shape = f"{name}, {side} x {side} units, {updates:,} steps"
    peers = {"MiniSom": peer}
    return Case("self-organising map", shape, lambda: ours.fit(X).cluster_centers_, peers, close)


def _silhouette(name: str, X: np.ndarray, k: int, metric: str = "euclidean") -> Case:
    labels = cdist(X, X[:k]).argmin(axis=1)
    peer = partial(metrics.silhouette_samples, X, labels, metric=metric)
    peers = {"scikit-learn": peer}
    if metric != "euclidean":  # the Euclidean one is already threaded, by its matrix product
        peers["scikit-learn, n_jobs"] = partial(peer, n_jobs=-1)
    ours = partial(silhouette, X, labels, metric)
    return Case("silhouette", f"{name}, k = {k}, {metric}", ours, peers, close)


def cases() -> Iterator[Case]:
    small, large, digits = _planted(300, 2, 3), _planted(50_000, 8, 10), _digits()
    flat, wide = _planted(20_000, 2, 5), _planted(2000, 256, 2)
    yield _mixture("300 x 2", small, 3)
    yield _mixture("50,000 x 8", large, 10)
    yield _mixture("20,000 x 2", flat, 5)
    yield _mixture("digits, 1,797 x 64", digits, 5)
    yield _mixture("2,000 x 256", wide, 2)
    yield _fuzzy("300 x 2", small, 3, 2)
    yield _fuzzy("50,000 x 8", large, 10, 2)
    yield _fuzzy("20,000 x 2", flat, 5, 1.7)
    yield _fuzzy("digits, 1,797 x 64", digits, 10, 1.2)
    yield _fuzzy("2,000 x 256", wide, 10, 1.5)
    yield _map("300 x 2", small, 5, 3000)
    yield _map("5,000 x 8", large[:5000], 10, 50_000)
    yield _map("digits, 1,797 x 64", digits, 12, 5000)
    yield _map("2,000 x 256", wide, 8, 4000)
    yield _silhouette("300 x 2", small, 3)
    yield _silhouette("20,000 x 8", large[:20_000], 10)
    yield _silhouette("5,000 x 2", flat[:5000], 100)
    yield _silhouette("4,000 x 8", large[:4000], 10, "manhattan")
    yield _silhouette("digits, 1,797 x 64", digits, 10)
    yield _silhouette("2,000 x 256", wide, 5)


def _silhouette_on(n: int) -> Callable[[], Any]:
    return partial(silhouette, _planted(n, 8, 10), np.arange(n) % 10)


MEMORY = {"silhouette": (3000, _silhouette_on)}
