"""A figure that is kept between slider moves, and redraws only what has changed.

Axes, ticks and the legend cost far more to draw than the data. They are drawn once into a
background, which is reused until limits, labels or legend entries change. So a drawing function
is fastest when it fixes its limits, and puts changing numbers in a title or in the caption.
"""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from PIL import Image

from course_lib.display import style


class Canvas:
    """Panels to draw on again and again.

    Parameters
    ----------
    panels : int or (rows, columns)
    figsize : (width, height) in inches, optional
    widths : relative widths of the columns, optional
    """

    def __init__(
        self,
        panels: int | tuple[int, int] = 1,
        figsize: tuple[float, float] | None = None,
        widths: Sequence[float] | None = None,
    ) -> None:
        self.shape = (1, panels) if isinstance(panels, int) else panels
        rows, columns = self.shape
        self.figsize = figsize or (
            (6.4, 1.6 + 3.0 * rows) if columns == 1 else (9.0, 1.3 + 2.9 * rows)
        )
        self.widths = widths
        self._reusable = False

    def draw(self, drawing: Callable[[Any], Any]) -> Any:
        """Call ``drawing(axes)`` on blank panels, render them, and return what it returned."""
        with course_style():
            reused = self._reusable
            if reused:
                for ax in self._panels:
                    _wipe(ax)
            else:
                self._build()
            try:
                result = drawing(self._axes)
            finally:
                # A colour bar or a twin axis cannot be wiped away, so it gets a figure of its own.
                self._reusable = self.figure.axes == self._panels and not self.figure.texts
            if reused and not self._reusable:
                return self.draw(drawing)
            self._render()
        return result

    def picture(self) -> Image.Image:
        """The last drawing, sharing the canvas's memory."""
        size = self._agg.get_width_height()
        return Image.frombuffer("RGBX", size, self._agg.buffer_rgba(), "raw", "RGBX", 0, 1)

    def png(self) -> bytes:
        """The last drawing, small, for a saved notebook."""
        return _encode(self.picture().convert("RGB").quantize(256), "png")

    def jpeg(self) -> bytes:
        """The last drawing, quickly, for a moving slider."""
        return _encode(self.picture(), "jpeg", quality=95, subsampling=0)

    def _build(self) -> None:
        self.figure = Figure(figsize=self.figsize, dpi=style.DPI, layout="constrained")
        self.figure.set_layout_engine("none")  # laid out below, and only when it must be
        self._agg = FigureCanvasAgg(self.figure)
        self._axes = self.figure.subplots(*self.shape, width_ratios=self.widths)
        self._panels = list(self.figure.axes)
        self._places = [ax.get_position().frozen() for ax in self._panels]
        self._layout_key: Any = None
        self._background_key: Any = None

    def _render(self) -> None:
        panels, entries = self.figure.axes, legend_entries(self.figure)
        for ax in panels:
            _write_powers_out(ax.xaxis)
            _write_powers_out(ax.yaxis)
        layout_key = [_layout_key(ax) for ax in panels], [_entry_key(*e) for e in entries.items()]
        background_key = layout_key, [_background_key(ax) for ax in panels]
        data = [artist for ax in panels for artist in _data_artists(ax)]
        if layout_key != self._layout_key:
            self.figure.legends.clear()
            add_legend(self.figure, entries)
            for artist in data:
                artist.set_in_layout(False)
            self._lay_out()
            self._layout_key = layout_key
        data += [title for ax in panels for title in _titles(ax) if title.get_text()]
        if background_key != self._background_key:
            with _hidden(data):
                self._agg.draw()
            self._background = self._agg.copy_from_bbox(self.figure.bbox)
            self._background_key = background_key
        else:
            self._agg.restore_region(self._background)
        renderer = self._agg.get_renderer()
        for artist in data:
            artist.draw(renderer)

    def _lay_out(self) -> None:
        aspects = [ax.get_aspect() for ax in self._panels]
        for ax, place in zip(self._panels, self._places):
            ax.set_position(place)  # the result depends on where it starts from
            ax.set_in_layout(True)
            ax.set_aspect("auto")  # a panel shrunk to equal scales would hide its need for margins
        ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06).execute(self.figure)
        for ax, aspect in zip(self._panels, aspects):
            ax.set_aspect(aspect)


def legend_entries(figure: Figure) -> dict[str, Any]:
    """Everything drawn with a ``label=``, once each, from panels with no legend of their own."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if ax.get_legend() is None:
            for handle, label in zip(*ax.get_legend_handles_labels()):
                entries.setdefault(label, handle)
    return entries


def add_legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Put one legend under the panels, where it can hide no data."""
    if entries:
        inches = sorted((0.65 + 0.088 * len(label) for label in entries), reverse=True)
        fit = sum(sum(inches[: n + 1]) < figure.get_figwidth() for n in range(len(inches)))
        columns = math.ceil(len(entries) / math.ceil(len(entries) / max(fit, 1)))
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


@contextmanager
def course_style() -> Iterator[None]:
    """Draw in the course's look, and leave matplotlib's settings as they were."""
    # matplotlib's rc_context copies and checks every setting, which takes longer than a move.
    before = {key: mpl.rcParams[key] for key in style.settings()}
    mpl.rcParams.update(style.settings())
    try:
        yield
    finally:
        mpl.rcParams.update(before)


@contextmanager
def _hidden(artists: list[Artist]) -> Iterator[None]:
    shown = [artist for artist in artists if artist.get_visible()]
    for artist in shown:
        artist.set_visible(False)
    try:
        yield
    finally:
        for artist in shown:
            artist.set_visible(True)


def _titles(ax: Axes) -> list[Text]:
    return [ax.title, ax._left_title, ax._right_title]  # type: ignore[attr-defined]


def _data_artists(ax: Axes) -> list[Artist]:
    frame = {ax.patch, ax.xaxis, ax.yaxis, *_titles(ax), *ax.spines.values()}
    return sorted((a for a in ax.get_children() if a not in frame), key=Artist.get_zorder)


def _wipe(ax: Axes) -> None:
    """Make a panel as new. ``ax.clear()`` would also discard the ticks, which are slow to make."""
    for artist in _data_artists(ax):
        artist.remove()
    ax.containers.clear()
    ax.set_prop_cycle(None)
    for title in _titles(ax):
        title.set_text("")
    ax.set_aspect("auto")
    ax.set_axis_on()
    ax.spines["left"].set_visible(True)
    ax.relim()
    for axis, set_scale, set_limits in (
        (ax.xaxis, ax.set_xscale, ax.set_xlim),
        (ax.yaxis, ax.set_yscale, ax.set_ylim),
    ):
        if axis.get_scale() != "linear":
            set_scale("linear")
        axis.label.set_text("")
        vars(axis).update(units=None, _converter=None)  # forget categories given as strings
        if not axis.isDefault_majloc or not axis.isDefault_majfmt or _has_categories(axis):
            axis.set_major_locator(ticker.AutoLocator())
            axis.set_major_formatter(ticker.ScalarFormatter())
            axis.isDefault_majloc = axis.isDefault_majfmt = True
        set_limits(0, 1, auto=True)


def _write_powers_out(axis: Axis) -> None:
    """A log scale's usual labels are mathtext, which the course's style leaves unparsed."""
    if isinstance(axis.get_major_formatter(), ticker.LogFormatterMathtext):
        axis.set_major_formatter(lambda x, _: f"{x:,.0f}" if 1 <= abs(x) < 1e7 else f"{x:g}")
        axis.set_minor_formatter(ticker.NullFormatter())
        axis.isDefault_majfmt = True


def _has_categories(axis: Axis) -> bool:
    return not isinstance(axis.get_major_formatter(), ticker.ScalarFormatter)


def _chosen_ticks(axis: Axis) -> Any:
    """The ticks and their text, unless both follow from the limits."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    if isinstance(locator, ticker.AutoLocator | ticker.LogLocator) and axis.isDefault_majfmt:
        return None
    places = list(locator())
    return places, formatter.format_ticks(places)


def _layout_key(ax: Axes) -> Any:
    """Whatever decides how much margin a panel needs."""
    bottom, top = ax.get_ylim()
    span, ticks = abs(top - bottom), [_chosen_ticks(axis) for axis in (ax.xaxis, ax.yaxis)]
    return (
        [ax.get_xlabel(), ax.get_ylabel(), ax.get_yscale(), ax.axison, ax.get_aspect()],
        [chosen and max(map(len, chosen[1]), default=0) for chosen in ticks],
        max(len(title.get_text().splitlines()) for title in _titles(ax)),
        [len(f"{bottom:.0f}"), len(f"{top:.0f}"), span < 25, span < 2.5, span < 0.25],
    )


def _background_key(ax: Axes) -> Any:
    ticks = _chosen_ticks(ax.xaxis), _chosen_ticks(ax.yaxis)
    return ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ticks, ax.spines["left"].get_visible()


def _entry_key(label: str, handle: Any) -> Any:
    artist = handle if isinstance(handle, Artist) else handle[0]  # bars come as a container
    looks = ("get_color", "get_facecolor", "get_marker", "get_markersize", "get_linestyle")
    return label, [str(_first(getattr(artist, get)())) for get in looks if hasattr(artist, get)]


def _first(value: Any) -> Any:
    return value[:1].tolist() if getattr(value, "ndim", 0) == 2 else value


def _encode(picture: Image.Image, kind: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


#: A picture widget that starts with no picture fails in the browser, and never recovers.
BLANK = _encode(Image.new("RGB", (1, 1), "white"), "jpeg")
