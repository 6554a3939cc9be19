"""The explorer: controls, a picture that follows them, and a caption."""

import html
import inspect
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import ipywidgets as widgets
import traitlets
from IPython import get_ipython

from course_lib.core.errors import InputError
from course_lib.display import notices, style
from course_lib.display.canvas import BLANK, Canvas
from course_lib.display.output import live, publish

Drawing = Callable[..., str | None]


class _Picture(widgets.Image):
    # The browser's code for a tooltip reads `description`, and fails on a widget that has none.
    description = traitlets.Unicode("").tag(sync=True)


class Explorer:
    """A drawing function bound to its controls. `explore` makes and shows one.

    Attributes
    ----------
    controls : dict of widgets, by parameter name
    description : str
        The picture in words, from the drawing function's docstring.
    caption : str
        What the drawing function last returned, or the message of `error`.
    error : Exception or None
        Why the present setting has no picture.
    """

    #: Every explorer shown so far. The tests, the benchmark and the site drive them from here.
    shown: ClassVar[list["Explorer"]] = []
    _origin: tuple[str | None, str | None] = (None, None)  # the cell that showed it, and its run

    def __init__(self, drawing: Drawing, controls: dict[str, Any], canvas: Canvas) -> None:
        self.drawing, self.controls, self.canvas = drawing, controls, canvas
        self.description = " ".join((inspect.getdoc(drawing) or "").split())
        self.caption = ""
        self.error: Exception | None = None
        for name, control in controls.items():
            _prepare(name, control)
            control.observe(self._moved, names="value")
        width = f"{canvas.figsize[0] * style.DPI:.0f}px"
        self.image = _Picture(value=BLANK, format="jpeg", tooltip=self.description)
        self.image.layout = widgets.Layout(width=width, max_width="100%", object_fit="contain")
        self.caption_widget = widgets.HTML()

    def settings(self) -> dict[str, Any]:
        """The present value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    def paint(self, axes: Any) -> str | None:
        """Draw the present setting on any matplotlib axes, and return its caption."""
        return self.drawing(axes, **self.settings())

    def update(self) -> None:
        """Redraw. A setting with no answer shows its message; a bug is shown, then raised."""
        try:
            with notices.shown_in(self.caption_widget):
                caption = self.canvas.draw(self.paint)
        except InputError as error:
            self._present(str(error), error)
        except Exception as error:
            self._present(f"{type(error).__name__}: {error}", error)
            raise
        else:
            self.image.value = self.canvas.jpeg()
            self._present(caption if isinstance(caption, str) else "", None)

    def show(self) -> None:
        """Display it. Each widget comes with a still copy, which is what a saved notebook keeps."""
        self.update()
        still: dict[str, Any] = {"text/plain": self.description or "A figure."}
        if self.error is None:
            still["image/png"] = self.canvas.png()
        caption = {"text/html": self.caption_widget.value}
        if self.controls:
            still |= live(widgets.VBox([self._control_panel(), self.image]))
            caption |= live(self.caption_widget)
        publish(still, {"image/png": {"alt": self.description}})
        if self.controls or self.caption:
            publish(caption)
        self._replace_earlier_runs()

    def _replace_earlier_runs(self) -> None:
        """Let go of what this cell showed when it last ran, or each rerun would keep a figure."""
        request = getattr(get_ipython(), "parent_header", None) or {}
        cell = request.get("metadata", {}).get("cellId")
        self._origin = cell, request.get("msg_id")
        for old in list(Explorer.shown):
            if cell and old._origin[0] == cell and old._origin != self._origin:
                Explorer.shown.remove(old)
                for control in old.controls.values():
                    control.unobserve(old._moved, names="value")
                old.image.close()
                del old.canvas
        Explorer.shown.append(self)

    def _moved(self, change: Any) -> None:
        self.update()

    def _present(self, caption: str, error: Exception | None) -> None:
        self.caption, self.error = caption, error
        # The picture's space is kept, so that the page does not jump under the pointer.
        self.image.layout.display = "none" if error else None
        room = f"min-height:{self.canvas.figsize[1] * style.DPI:.0f}px;" if error else ""
        text = html.escape(caption).replace("\n", "<br>")
        self.caption_widget.value = (
            f'<p class="explorer-caption tex2jax_ignore mathjax_ignore" role="status" style="{room}'
            f'font-size:1.1em;line-height:1.4;max-width:900px">{"⚠ " if error else ""}{text}</p>'
        )

    def _control_panel(self) -> widgets.Widget:
        return control_row(list(self.controls.values()))


def control_row(controls: list[widgets.Widget]) -> widgets.Widget:
    """Controls side by side, wrapping on a narrow screen."""
    return widgets.HBox(controls, layout=widgets.Layout(flex_flow="row wrap", grid_gap="0 16px"))


def _prepare(name: str, control: Any) -> None:
    if not isinstance(control, widgets.ValueWidget):
        raise TypeError(f"{name} must be a control, such as FloatSlider(...), not {control!r}.")
    if not control.description:
        control.description = name.replace("_", " ")
    control.style.description_width = "initial"
    if isinstance(control, widgets.FloatSlider) and control.readout_format == ".2f":
        places = max(len(f"{x:.6f}".rstrip("0").split(".")[1]) for x in (control.step, control.min))
        control.readout_format = f".{places}f"
    if isinstance(control, widgets.ToggleButtons):
        control.style.button_width = "auto"
        control.layout.display, control.layout.flex_flow = "flex", "row wrap"
        control.layout.grid_gap = "0 8px"
    if control.layout.width is None:
        control.layout.width = "400px" if hasattr(control, "readout") else "auto"
        control.layout.max_width = "100%"


def explore(
    *,
    panels: int | tuple[int, int] = 1,
    figsize: tuple[float, float] | None = None,
    widths: Sequence[float] | None = None,
    **controls: widgets.ValueWidget,
) -> Callable[[Drawing], Explorer]:
    """Show a picture that follows some controls.

    The decorated function takes matplotlib axes, then one argument for each control. Its
    docstring describes the picture for a reader who cannot see it, and a string that it returns
    is shown as the caption. Whatever it draws with a ``label=`` enters a legend under the panels.

    Parameters
    ----------
    panels : int or (rows, columns), default 1
        With more than one, the function receives an array of axes.
    figsize : (width, height) in inches, optional
    widths : sequence of float, optional
        Relative widths of the columns of panels.
    **controls : ipywidgets controls

    Examples
    --------
    >>> from ipywidgets import FloatSlider
    >>> @explore(slope=FloatSlider(1, min=0, max=2))
    ... def line(ax, slope):
    ...     "A line through the origin."
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"It rises by {slope:g}."
    A line through the origin.
    >>> line.controls["slope"].value = 2
    >>> line.caption
    'It rises by 2.'
    """

    def decorate(drawing: Drawing) -> Explorer:
        explorer = Explorer(drawing, controls, Canvas(panels, figsize, widths))
        explorer.show()
        return explorer

    return decorate


def figure(
    *,
    panels: int | tuple[int, int] = 1,
    figsize: tuple[float, float] | None = None,
    widths: Sequence[float] | None = None,
) -> Callable[[Drawing], Explorer]:
    """Show a still picture in the course's look: `explore` with no controls."""
    return explore(panels=panels, figsize=figsize, widths=widths)
