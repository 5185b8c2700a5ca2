"""Figures with sliders. Python draws every position of the sliders, and the page swaps them in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

import numpy as np

from glmbook.tables import number
from glmbook.widgets.page import Widget, render
from glmbook.widgets.panel import Panel

MOST_FRAMES = 2000


@dataclass(frozen=True)
class Slider:
    label: str
    low: float
    high: float
    step: float
    start: float

    def __post_init__(self) -> None:
        if self.step <= 0 or self.start not in self.values or self.high not in self.values:
            raise ValueError(f"{self.label}: steps from `low` must land on `start` and on `high`.")

    @property
    def values(self) -> list[float]:
        count = round((self.high - self.low) / self.step) + 1
        return [round(self.low + place * self.step, 9) for place in range(count)]

    @property
    def labels(self) -> list[str]:
        decimals = len(np.format_float_positional(float(self.step)).partition(".")[2])
        return [number(float(value), f".{decimals}f") for value in self.values]


def explore(
    draw: Callable[..., Mapping[str, str] | None],
    sliders: Sequence[Slider],
    panels: Sequence[Panel],
    caption: str,
    alt: str,
) -> Widget:
    """Call `draw(*panels, *values)` for every setting of the sliders.

    It draws the same marks each time, and may return text to show beneath them, by label.
    The caption says what to drag and what to watch.
    """
    if (count := prod(len(slider.values) for slider in sliders)) > MOST_FRAMES:
        raise ValueError(f"{count} frames are too many to store. Use at most {MOST_FRAMES}.")

    def frame(values: Sequence[float]) -> tuple[list[Panel], Mapping[str, str]]:
        blank = [replace(panel) for panel in panels]
        return blank, draw(*blank, *values) or {}

    def layout(drawn: list[Panel], readouts: Mapping[str, str]) -> list[Any]:
        return [[(mark.style, mark.label) for mark in panel.marks] for panel in drawn] + [*readouts]

    still = frame([slider.start for slider in sliders])
    contents, expected = [], layout(*still)
    for values in product(*(slider.values for slider in sliders)):
        drawn, readouts = frame(values)
        if layout(drawn, readouts) != expected:
            raise ValueError(f"At {values}, `draw` makes other marks than at the sliders' start.")
        contents.append([*(m.path for panel in drawn for m in panel.marks), *readouts.values()])

    shape = [len(slider.values) for slider in sliders]
    spec = {
        "labels": [slider.labels for slider in sliders],
        "parts": [_compact(np.reshape(part, shape)) for part in np.array(contents, dtype=object).T],
    }
    return render(
        "explorable",
        f"Explorable: {alt}",
        panels=still[0],
        readouts=still[1],
        sliders=sliders,
        spec=spec,
        caption=caption,
        alt=alt,
    )


def _compact(frames: Any) -> Any:
    """Nested lists with a level for each slider, of length 1 where that slider changes nothing."""
    for axis in range(frames.ndim):
        first = frames.take([0], axis)
        frames = first if (frames == first).all() else frames
    return frames.tolist()
