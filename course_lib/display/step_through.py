"""The explorer that plays a run forwards and back."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import ipywidgets as widgets

from course_lib.core.errors import InputError
from course_lib.core.steps import Step
from course_lib.display.canvas import Canvas
from course_lib.display.explorer import Drawing, Explorer, control_row

#: Each record holds a copy of the labels, so a run of any length could fill the memory.
MAX_STEPS = 2000

Run = Iterable[Step] | Callable[..., Iterable[Step]]


class StepThrough(Explorer):
    """An explorer with one more control, ``step``. `step_through` makes and shows one."""

    def __init__(
        self, drawing: Drawing, run: Run, controls: dict[str, Any], canvas: Canvas, start: int
    ) -> None:
        self.run = run if callable(run) else _limited(run)
        self.steps: list[Step] = []
        self._start, self._run_settings = start, None
        self._rewinding = False
        self.position = widgets.IntSlider(1, min=1, max=1, description="step")
        self.player = widgets.Play(1, min=1, max=1, show_repeat=False)
        super().__init__(drawing, {"step": self.position, **controls}, canvas)

    def paint(self, axes: Any) -> str | None:
        settings = self.settings()
        del settings["step"]
        self._rerun(settings)
        history = self.steps[: self.position.value]
        offered = {"history": history, "steps": self.steps, **settings}
        remark = self.drawing(axes, history[-1], **_wanted_by(self.drawing, offered))
        return history[-1].sentence + (f"\n{remark}" if isinstance(remark, str) else "")

    def _rerun(self, settings: dict[str, Any]) -> None:
        """Record the run again if a setting that it takes has moved, staying at the same step."""
        wanted: Any = _wanted_by(self.run, settings) if callable(self.run) else {}
        if self.steps and repr(wanted) == repr(self._run_settings):
            return
        was_at_end = len(self.steps) > 1 and self.position.value == len(self.steps)
        is_first = not self.steps
        self.steps = _limited(self.run(**wanted)) if callable(self.run) else list(self.run)
        self._run_settings, self._rewinding = wanted, True
        try:
            self.position.max = self.player.max = len(self.steps)
            self.player.interval = 1500 if len(self.steps) <= 30 else 400  # time to read, if short
            if is_first:
                self.position.value = self._start + 1 + (len(self.steps) if self._start < 0 else 0)
            elif was_at_end:
                self.position.value = len(self.steps)
        finally:
            self._rewinding = False

    def _moved(self, change: Any) -> None:
        if not self._rewinding:
            self.update()

    def _control_panel(self) -> widgets.Widget:
        self.player.value = self.position.value
        widgets.jslink((self.player, "value"), (self.position, "value"))
        self.back, self.forward = self._button("Back", -1), self._button("Forward", 1)
        transport = control_row([self.player, self.back, self.forward, self.position])
        return widgets.VBox([control_row(list(self.controls.values())[1:]), transport])

    def _button(self, label: str, stride: int) -> widgets.Button:
        button = widgets.Button(description=label, layout=widgets.Layout(width="90px"))
        button.on_click(lambda _: setattr(self.position, "value", self.position.value + stride))
        return button


def _wanted_by(function: Callable[..., Any], offered: dict[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {name: value for name, value in offered.items() if name in parameters}


def _limited(run: Iterable[Step]) -> list[Step]:
    steps = list(islice(run, MAX_STEPS + 1))
    if not 0 < len(steps) <= MAX_STEPS:
        raise InputError(f"A run must have 1 to {MAX_STEPS:,} steps to be shown. Use fewer rows.")
    return steps


def step_through(
    run: Run,
    *,
    start: int = 0,
    panels: int | tuple[int, int] = 1,
    figsize: tuple[float, float] | None = None,
    widths: Sequence[float] | None = None,
    **controls: widgets.ValueWidget,
) -> Callable[[Drawing], StepThrough]:
    """Show a run one step at a time, with play, back and forward, and each step's sentence.

    The decorated function takes the axes and the step. It may also name any control, ``history``
    (the steps up to this one) and ``steps`` (all of them). A string that it returns is shown
    under the sentence.

    Parameters
    ----------
    run : iterable of Step, or a function that returns one
        ``model.steps(X)``, or a function of some of the controls, which is called again when
        one of them moves.
    start : int, default 0
        The index of the step shown first; -1 is the last.
    panels, figsize, widths, **controls
        As for `explore`.

    Examples
    --------
    >>> from course_lib import BSAS, plot
    >>> points = [[0, 0], [3, 4]]
    >>> @step_through(BSAS(2).steps(points))
    ... def run(ax, step):
    ...     "Two points."
    ...     plot.clusters(ax, points, step)
    Two points.
    >>> run.forward.click()
    >>> run.caption
    'x2 is 5.00 from C1, over the threshold 2: it founds C2.'
    """

    def decorate(drawing: Drawing) -> StepThrough:
        explorer = StepThrough(drawing, run, controls, Canvas(panels, figsize, widths), start)
        explorer.show()
        return explorer

    return decorate
