"""An explorer's pictures, drawn ahead of time, for a page with no kernel behind it.

The main control gets a frame for each of its positions: a strip. As many other controls as the
budget allows get a strip for each combination of theirs. The rest stay as the lesson set them.
"""

import hashlib
import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from PIL import Image

from course_lib.display.explorer import Explorer
from course_lib.launch.rehearsal import positions

#: Frames for one explorer, about. The main control is covered whatever it takes.
BUDGET = 200
#: A slider with more positions than this is sampled evenly.
MOST_POSITIONS = 101
MOST_STEPS = 300


@dataclass
class Pictures:
    """A folder of pictures, each named after its content, so that a repeat is stored once."""

    folder: Path
    url: str

    def add(self, picture: Image.Image) -> str:
        """Store a picture, and return its address."""
        picture = picture.convert("RGB")
        name = hashlib.sha256(picture.tobytes()).hexdigest()[:16] + ".webp"
        if not (self.folder / name).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            picture.save(self.folder / name, quality=85, method=2)
        return f"{self.url}/{name}"


def record(explorer: Explorer, pictures: Pictures) -> dict[str, Any] | None:
    """Draw an explorer's frames, and describe them for ``explorer.js``. None if nothing moves."""
    controls, first = explorer.controls, explorer.settings()
    movable = [name for name, control in controls.items() if not _is_typed_in(control)]
    if not movable:
        return None
    main = next((name for name in movable if _is_slider(controls[name])), movable[0])
    most = MOST_STEPS if main == "step" else MOST_POSITIONS
    room = BUDGET // len(_values(controls[main], most))
    others = _within_budget({name: controls[name] for name in movable if name != main}, room)
    start = _values(controls[main], most).index(first[main])
    described = {
        "main": {
            "name": controls[main].description,
            "start": start,
            "isSlider": _is_slider(controls[main]),
            "isStep": main == "step",
        },
        "others": [
            {
                "name": controls[name].description,
                "labels": [_label(controls[name], value) for value in values],
                "start": values.index(first[name]),
                "isSlider": _is_slider(controls[name]),
            }
            for name, values in others.items()
        ],
        "fixed": [
            f"{control.description}: {_label(control, control.value)}"
            for name, control in controls.items()
            if name != main and name not in others
        ],
    }
    strips = {}
    for choice in product(*(range(len(values)) for values in others.values())):
        _set(explorer, {name: others[name][index] for name, index in zip(others, choice)})
        strips[",".join(map(str, choice))] = _strip(explorer, main, first[main], most, pictures)
    _set(explorer, {name: first[name] for name in [*others, main]})
    return described | {"strips": strips}


def _strip(explorer: Explorer, main: str, first: Any, most: int, pictures: Pictures) -> list[Any]:
    control, frames = explorer.controls[main], []
    control.value = first  # `_values` takes it in, so every strip has the same positions
    for value in _values(control, most):
        control.value = value
        picture = None if explorer.error else pictures.add(explorer.canvas.picture())
        frames.append({"label": _label(control, value), "src": picture, "text": explorer.caption})
    return frames


def _set(explorer: Explorer, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        explorer.controls[name].value = value


def _within_budget(controls: dict[str, Any], room: int) -> dict[str, list[Any]]:
    """Values for as many controls as fit in `room` strips: choices first, as they are cheap."""
    chosen = {}
    for name, control in sorted(controls.items(), key=lambda item: _is_slider(item[1])):
        # One is held back for the slider's first value, and a slider needs both ends and a middle.
        values = _values(control, max(3, room - 1))
        if len(values) <= room:
            chosen[name] = values
            room //= len(values)
    return chosen


def _values(control: Any, most: int) -> list[Any]:
    """Up to `most` positions of a slider, or every option, and among them the present one."""
    now, label = control.value, _label(control, control.value)
    every = positions(control, count=10_000)
    # A whole stride from the start keeps the round values, which are the ones that prose names.
    stride = math.ceil((len(every) - 1) / (most - 1)) if _is_slider(control) else 1
    kept = [*every[: -1 : max(stride, 1)], every[-1]]
    values = [now if _label(control, value) == label else value for value in kept]
    if now in values:
        return values
    order = list(control._options_values).index if _has_one_option(control) else None
    return sorted([*values, now], key=order)


def _label(control: Any, value: Any) -> str:
    if _has_one_option(control):
        return str(control._options_labels[control._options_values.index(value)])
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return (" to " if _is_slider(control) else ", ").join(_label(None, end) for end in value)
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0:.4g}"
    return str(value)


def _has_one_option(control: Any) -> bool:
    return hasattr(control, "options") and not isinstance(control.index, tuple)


def _is_slider(control: Any) -> bool:
    return hasattr(control, "readout")


def _is_typed_in(control: Any) -> bool:
    return hasattr(control, "placeholder")
