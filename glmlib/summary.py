"""The table of a fitted GLM, for a terminal or a notebook."""

from dataclasses import dataclass
from html import escape

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from glmlib.arrays import Vector
from glmlib.statistics import Statistics


@dataclass(frozen=True, repr=False)
class Summary:
    """Each array has an entry for each name."""

    title: str
    names: list[str]
    coef: Vector
    stderr: Vector
    statistic: Vector
    p_value: Vector
    lower: Vector
    upper: Vector
    headings: list[str]
    notes: list[str]

    def __repr__(self) -> str:
        rows = [self.headings, *self._rows()]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
        rule = "-" * len(lines[0])
        return "\n".join([self.title, rule, lines[0], rule, *lines[1:], rule, *self.notes])

    def _repr_html_(self) -> str:
        head = "".join(f'<th scope="col">{heading}</th>' for heading in self.headings)
        body = ""
        for name, *cells in self._rows():
            numbers = "".join(f"<td>{escape(cell)}</td>" for cell in cells)
            body += f'<tr><th scope="row">{_as_text(name)}</th>{numbers}</tr>'
        return (
            f'<div class="glm-summary"><p>{_as_text(self.title)}</p><table class="table">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<p>{'<br>'.join(self.notes)}</p></div>"
        )

    def _rows(self) -> list[list[str]]:
        columns = self.coef, self.stderr, self.statistic, self.p_value, self.lower, self.upper
        forms = "z.4g", "z.4g", "z.2f", ".2g", "z.4g", "z.4g"
        rows = [
            [_printable(name), *map(format, values, forms)]
            for name, *values in zip(self.names, *columns, strict=True)
        ]
        for place in np.flatnonzero(self.p_value < 1e-16):  # no approximation holds that far out
            rows[place][4] = "<1e-16"
        return rows


def summarise(statistics: Statistics, columns: list[str], level: float) -> Summary:
    problem, spare = statistics.problem, statistics.degrees_of_freedom
    coef, stderr, tail = statistics.fit.theta, statistics.stderr, (1 - level) / 2
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
        ratio = coef / stderr
    if problem.family.estimates_dispersion:
        letter, p_value, reach = "t", 2 * stdtr(spare, -np.abs(ratio)), -stdtrit(spare, tail)
    else:
        letter, p_value, reach = "z", 2 * ndtr(-np.abs(ratio)), -ndtri(tail)

    notes = [
        f"Deviance {statistics.deviance:.6g} on {spare:,} degrees of freedom; "
        f"null deviance {statistics.null_deviance:.6g}.",
        f"Log-likelihood {statistics.loglik:.6g}; AIC {statistics.aic:.6g}; "
        f"dispersion {statistics.dispersion:.4g}.",
    ]
    if problem.l2:  # shrinkage biases the coefficients, which the usual tests take no account of
        ratio = p_value = np.full(len(coef), np.nan)
        reach = np.nan
        notes.append(
            f"With l2 = {problem.l2:g} the fit is biased, so it has no tests or intervals."
        )
    return Summary(
        f"GLM: {problem.family.name} family, {problem.link} link, {len(problem.y):,} rows",
        ["intercept"] * problem.intercept + columns,
        *(coef, stderr, ratio, p_value, coef - reach * stderr, coef + reach * stderr),
        ["term", "coef", "std err", letter, "p", f"{100 * tail:g}%", f"{100 * (1 - tail):g}%"],
        notes,
    )


def _printable(name: str) -> str:
    """Spell out newlines and terminal escapes, which would otherwise be obeyed."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in name)


def _as_text(name: str) -> str:
    """Escape HTML. A span round each $ and backslash keeps MathJax from pairing them up."""
    return "".join(f"<span>{c}</span>" if c in "$\\" else escape(c) for c in name)
