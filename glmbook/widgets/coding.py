"""Exercises in which the reader writes a function, and is told where it goes wrong."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from glmbook.listing import bare_source
from glmbook.widgets.page import Widget, render

Function = Callable[..., Any]


@dataclass(frozen=True, repr=False)
class Coding(Widget):
    cases: Sequence[tuple[Mapping[str, Any], Any]]  # arguments, and what glmlib returns for them

    def check(self, function: Function) -> None:
        print(self.verdict(function) or f"Right, on all {len(self.cases)} inputs.")

    def verdict(self, function: Function) -> str:
        """What is wrong with the function, or nothing."""
        for arguments, expected in self.cases:
            try:
                with np.errstate(all="ignore"):  # the report says more than a warning would
                    result = function(*deepcopy(list(arguments.values())))
            except Exception as error:
                problem = f"It raised {type(error).__name__}: {error}"
            else:
                if result is None or result is ...:
                    return "The function returns nothing yet. Fill it in, and run this cell again."
                problem = _difference(result, np.asarray(expected, dtype=float))
            if problem:
                given = "".join(f"  {name} = {_shown(v)}\n" for name, v in arguments.items())
                return f"Not yet. With\n{given}{problem}"
        return ""


def coding(
    id: str,
    task: str,
    reference: Function,
    inputs: Sequence[Mapping[str, Any]],
    hint: str,
    solution: Function,
) -> Coding:
    """`reference` computes the answers, with glmlib. `solution` is shown, and must agree."""
    arrays = [{name: _argument(value) for name, value in each.items()} for each in inputs]
    page = render("coding", "", id=id, task=task, hint=hint, solution=bare_source(solution))
    exercise = Coding(page.html, f"Coding: {task}", [(a, reference(**a)) for a in arrays])
    if problem := exercise.verdict(solution):
        raise ValueError(f"{id}: the solution fails its own check. {problem}")
    return exercise


def _argument(value: Any) -> Any:
    return np.array(value) if isinstance(value, list) else value


def _difference(result: Any, expected: Any) -> str:
    try:
        result = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return f"It returned a {type(result).__name__} that is not an array of numbers."
    if result.shape != expected.shape:
        return f"It returned shape {result.shape}, where the answer has shape {expected.shape}."
    close = np.isclose(result, expected, rtol=1e-7, atol=1e-9)
    if close.all():
        return ""
    ratio = (
        np.sum(result * expected) / (np.sum(expected**2) or 1) if np.isfinite(result).all() else 0
    )
    if not np.isfinite(result).all():
        cause = "Look for an exp that overflows, a log of 0 or a division by 0."
    elif np.allclose(-result, expected):
        cause = "The sign is flipped."
    elif ratio and result.size > 1 and np.allclose(result, ratio * expected):
        cause = f"Every entry is {ratio:.4g} times the answer."
    elif result.size > 1:
        cause = f"They first differ at index {', '.join(map(str, np.argwhere(~close)[0]))}."
    else:
        cause = f"They differ by {np.abs(result - expected).item():.3g}."
    return f"it returned {_shown(result)},\nbut the answer is {_shown(expected)}.\n{cause}"


def _shown(value: Any) -> str:
    if callable(value):
        return f"a function that takes 0 to {value(0.0):g} and 1 to {value(1.0):.4g}"
    text = np.array2string(np.asarray(value), separator=", ", formatter={"float": "{:.8g}".format})
    return text.replace("\n", "")
