"""Pictures that judge a clustering."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D

from course_lib.core.checks import check_labels
from course_lib.core.types import Data
from course_lib.display.plot.lettering import names
from course_lib.display.plot.tones import INK, colour

#: A cluster's outline is drawn through at most this many of its sorted values.
_OUTLINE = 200


def silhouettes(ax: Axes, values: Data, labels: Data, *, lowest: float = -0.5) -> None:
    """Draw each object's silhouette as a bar, cluster by cluster and best first, with the mean.

    Whole-number `labels` pick their colours directly, so pass what `clusters` returned. Noise is
    left out of the bars. The axis starts at `lowest`, or at -1 if a value lies below that.
    """
    widths, numbers = np.asarray(values, dtype=float), np.asarray(labels)
    codes = check_labels(labels, len(widths))
    numbers = numbers if numbers.dtype.kind == "i" else codes
    clusters = np.unique(numbers[numbers >= 0]).tolist()
    gap = 0.15 / max(len(clusters), 5)
    height = (1 - gap * (len(clusters) + 1)) / max((numbers >= 0).sum(), 1)
    outlines, middles, top = [], [], gap
    for cluster in clusters:
        ranked = np.sort(widths[numbers == cluster])[::-1]
        shown = ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), _OUTLINE)).astype(int)]
        edges = np.linspace(top, top + height * len(ranked), len(shown) + 1)
        outlines.append(np.column_stack([[0, *shown.repeat(2), 0], edges.repeat(2)]))
        middles.append([1, edges.mean()])
        top = edges[-1] + gap
    tones = [colour(cluster) for cluster in clusters]
    ax.add_collection(PolyCollection(outlines, facecolors=tones, linewidths=0), autolim=False)
    if 0 < len(clusters) <= 15:
        names(ax, middles, [f"C{c + 1}" for c in clusters], offset=(3, 0), size=11)
    mean = [widths.mean()] * 2
    ax.add_line(Line2D(mean, [0, 1], color=INK, ls="--", lw=1.5, label="mean silhouette"))
    ax.set(xlim=(lowest if widths.min() >= lowest else -1, 1.2), ylim=(1, 0), yticks=[])
    ax.set(xlabel="silhouette", ylabel="objects, by cluster")
