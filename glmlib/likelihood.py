"""The one log-likelihood, gradient and Hessian that every model in the library shares.

Each is worked out row by row in terms of the score s = θᵀx, then carried over to θ through X.
"""

from collections.abc import Container
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glmlib.arrays import Array, Matrix, Vector, some
from glmlib.design import Design
from glmlib.families import Family
from glmlib.shortcuts import Natural

Terms = dict[str, Any]


def natural(family: Family, link_name: str, s: Array) -> Natural:
    """Each row's η, and its first two derivatives by the score. η is NaN where invalid."""
    if link_name in family.shortcuts:
        return family.shortcuts[link_name](s)
    link = family.link_called(link_name)
    mean = link.response(s)
    valid = (s > link.lowest_score) & (family.support.low < mean) & (mean < family.support.high)
    eta = np.where(valid, family.natural(mean), np.nan)
    # Differentiate a'(η(s)) = μ(s) once, and again.
    variance = family.variance(eta)
    slope = link.slope(s) / variance
    return eta, slope, (link.curvature(s) - family.third_cumulant(eta) * slope**2) / variance


class Likelihood:
    """ℓ(θ) for the rows of X, which includes a column of ones if the model has an intercept.

    Where y has k columns, θ holds k vectors of weights end to end.
    """

    def __init__(
        self,
        family: Family,
        X: ArrayLike | Design,
        y: ArrayLike,
        link: str | None = None,
        weights: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> None:
        self.family, self.link = family, link or family.link
        self.is_canonical = family.is_canonical(self.link)
        self.design = X if isinstance(X, Design) else Design(np.asarray(X, dtype=float))
        self.X, self.y = self.design.X, np.asarray(y, dtype=float)
        self.weights = None if weights is None else _for_each_row(weights, len(self.y))
        self.offset = None if offset is None else _for_each_row(offset, len(self.y))

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, chosen: slice | NDArray[np.intp]) -> "Likelihood":
        """The likelihood of some of the rows."""
        weights, offset = some(self.weights, chosen), some(self.offset, chosen)
        return Likelihood(self.family, self.X[chosen], self.y[chosen], self.link, weights, offset)

    def scores(self, theta: ArrayLike) -> Array:
        scores = self.score_changes(np.asarray(theta))
        return scores if self.offset is None else (scores.T + self.offset).T

    def score_changes(self, step: Vector) -> Array:
        """How far the scores move when θ takes this step."""
        if self.y.ndim == 1:
            return self.design.times(step)
        return self.design.times(step.reshape(self.y.shape[1], -1)).T

    def expansion(self, s: Array, wanted: Container[str]) -> Terms:
        """Whichever are wanted of the "value", "gradient", "hessian" and "information".

        Under the canonical link η' is 1 and η'' is 0, so the gradient is error times input,
        and the Hessian weights each row by its variance.
        """
        family, terms = self.family, {}
        eta, slope, bend = natural(family, self.link, s)
        if "value" in wanted:  # Σ w·(yη − a)
            terms["value"] = self.weighted(family.exponent(self.y, eta)).sum()
        if "gradient" in wanted or "hessian" in wanted:
            errors = family.error(self.y, eta)
        if "hessian" in wanted:  # −Σ w·(a''·η'² − (y − a')·η'')·xxᵀ
            variance = family.variance(eta)
            curvature = variance if self.is_canonical else variance * slope * slope - errors * bend
            terms["hessian"] = -self._sum_of_outer_products(curvature)
        if "information" in wanted:  # Σ w·a''·η'²·xxᵀ
            terms["information"] = self._sum_of_outer_products(self.row_information(eta, slope))
        if "gradient" in wanted:  # Σ w·(y − a')·η'·x
            pulls = errors if self.is_canonical else errors * slope
            terms["gradient"] = self.design.total(self.weighted(pulls.T)).ravel()
        return terms

    def value(self, theta: ArrayLike) -> float:
        """All of ℓ that θ can change."""
        return self.expansion(self.scores(theta), ["value"])["value"]

    def gradient(self, theta: ArrayLike) -> Vector:
        return self.expansion(self.scores(theta), ["gradient"])["gradient"]

    def hessian(self, theta: ArrayLike) -> Matrix:
        return self.expansion(self.scores(theta), ["hessian"])["hessian"]

    def log_likelihood(self, theta: ArrayLike) -> float:
        """All of ℓ, the terms log b(y) included."""
        weights = self.weighted(np.ones(len(self)))
        return self.value(theta) + float(np.sum(self.family.log_base(self.y, weights)))

    def information(self, theta: ArrayLike) -> Matrix:
        """The mean of −H over y, in which the errors average to 0."""
        return self.expansion(self.scores(theta), ["information"])["information"]

    def row_information(self, eta: Array, slope: Array | float) -> Array:
        return self.family.variance(eta) * slope * slope

    def weighted(self, values: Array) -> Array:
        """w·value for each row. The rows run along the last axis."""
        return values if self.weights is None else self.weights * values

    def _sum_of_outer_products(self, factors: Array) -> Matrix:
        """Σ w·factor·xxᵀ. Where each factor is a k × k matrix, each entry gives one block."""
        if factors.ndim == 1:
            return self.design.outer_total(self.weighted(factors))
        k, pairs = factors.shape[1], list(combinations(range(factors.shape[1]), 2))
        found = np.array([self._sum_of_outer_products(-factors[:, j, m]) for j, m in pairs])
        (j, m), d = np.transpose(pairs), found.shape[1]
        whole = np.zeros((k * d, k * d))
        blocks = whole.reshape(k, d, k, d).swapaxes(1, 2)  # a view
        blocks[j, m] = blocks[m, j] = -found
        blocks[range(k), range(k)] = -blocks.sum(axis=0)  # as each factor's rows sum to 0
        return whole


def _for_each_row(values: ArrayLike, n: int) -> Vector:
    array = np.asarray(values, dtype=float)
    return array if array.ndim else np.full(n, array)
