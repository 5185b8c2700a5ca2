"""Numbers on the page: shown to a fixed precision, so that every machine shows the same."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from IPython.display import Markdown


def number(value: Any, form: str = ".3f") -> str:
    """A number, a vector or a matrix, in a format such as ".3f". Text and integers are kept."""
    if isinstance(value, str):
        return value
    if np.ndim(value) == 2:
        rows = (" & ".join(_as_latex(number(entry, form)) for entry in row) for row in value)
        return r"$\begin{pmatrix}" + r" \cr ".join(rows) + r"\end{pmatrix}$"
    if np.ndim(value) == 1:
        return "(" + ",\xa0".join(number(entry, form) for entry in value) + ")"
    if isinstance(value, int | np.integer):
        text = f"{value:,}"
    else:  # rounding twice keeps the last bit of a float from deciding a tie such as 0.125
        text = format(float(f"{value:.11e}"), "z" + form)
    text = text.replace("inf", "∞").replace("nan", "NaN")
    mantissa, _, exponent = text.partition("e")
    if exponent:
        text = f"{mantissa} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}".replace(" ", "\xa0")
    return text.replace("-", "−")


_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_BASELINE = {raised: plain for plain, raised in _SUPERSCRIPTS.items()}


def _as_latex(text: str) -> str:
    mantissa, _, exponent = text.replace("−", "-").partition("\xa0×\xa010")
    return rf"{mantissa} \times 10^{{{exponent.translate(_BASELINE)}}}" if exponent else mantissa


def table(
    headings: Sequence[str], rows: Iterable[Iterable[Any]], form: str | Sequence[str] = ".3f"
) -> Markdown:
    """A table with one format for its numbers, or one for each column. Text is Markdown."""
    forms = [form] * len(headings) if isinstance(form, str) else form
    values = [list(row) for row in rows]
    is_text = [all(map(_is_words, column)) for column in zip(*values, strict=True)]
    lines = [
        headings,
        [":--" if text else "--:" for text in is_text],
        *([number(v, f) for v, f in zip(row, forms, strict=True)] for row in values),
    ]
    return Markdown("\n".join("| " + " | ".join(line) + " |" for line in lines))


def _is_words(cell: Any) -> bool:
    return isinstance(cell, str) and not re.fullmatch(r"−?\d[\d.,]*(\s×.*)?", cell)
