"""How often k-means recovers every planted group, by default and without its search."""

import argparse

import numpy as np
from sklearn.cluster import KMeans as ScikitKMeans

from course_lib import KMeans, pairwise
from course_lib.core.types import Floats, Ints
from course_lib.data import planted_groups

#: In the manner of the S, A and Unbalance sets. Every seed also lays the groups out anew.
KINDS = {
    "15 groups, apart": {"n": 5000, "k": 15, "spread": 0.17},
    "15 groups, heavy overlap": {"n": 5000, "k": 15, "spread": 0.33},
    "20 groups, overlap": {"n": 3000, "k": 20, "spread": 0.25},
    "35 groups, overlap": {"n": 5250, "k": 35, "spread": 0.25},
    "50 groups, overlap": {"n": 7500, "k": 50, "spread": 0.25},
    "8 groups, sizes 20 to 1": {"n": 6500, "k": 8, "spread": 0.12, "imbalance": 20},
    "15 groups, sizes 20 to 1": {"n": 6500, "k": 15, "spread": 0.12, "imbalance": 20},
    "50 groups, sizes 20 to 1": {"n": 7500, "k": 50, "spread": 0.12, "imbalance": 20},
}


def planted_means(X: Floats, groups: Ints) -> Floats:
    """The mean of each planted group."""
    return np.array([X[groups == g].mean(axis=0) for g in range(groups.max() + 1)])


def recovers(centres: Floats, planted: Floats) -> bool:
    """Whether centres and groups pair off, each with its nearest: a centroid index of 0."""
    apart = pairwise(centres, planted)
    return all(len(set(apart.argmin(axis=axis))) == len(planted) for axis in (0, 1))


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = range(parser.parse_args().seeds)
    print(
        "| Data | Seeds | Default | `search=None` | scikit-learn's default |\n" + "|---" * 5 + "|"
    )
    for name, kind in KINDS.items():
        found = np.zeros(3, int)
        for seed in seeds:
            X, groups = planted_groups(**kind, seed=seed)
            k, planted = kind["k"], planted_means(X, groups)
            for m, model in enumerate([KMeans(k), KMeans(k, search=None), ScikitKMeans(k)]):
                model.set_params(random_state=seed).fit(X)
                found[m] += recovers(model.cluster_centers_, planted)
        print(f"| {name} | {len(seeds)} | {' | '.join(map(str, found))} |", flush=True)


if __name__ == "__main__":
    main()
