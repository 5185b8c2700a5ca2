"""The one log-likelihood, gradient and Hessian that every model in the library shares.

Each is worked out row by row in terms of the score s = θᵀx, then carried over to θ through X.
"""

from collections.abc import Container
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glmlib.arrays import Array, Matrix, Vector
from glmlib.design import Design
from glmlib.families import Family
from glmlib.shortcuts import Natural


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
        weights: ArrayLike = 1.0,
        offset: ArrayLike = 0.0,
    ) -> None:
        self.family, self.link = family, link or family.link
        self.design = X if isinstance(X, Design) else Design(np.asarray(X, dtype=float))
        self.X, self.y = self.design.X, np.asarray(y, dtype=float)
        self.weights, self.offset = (_for_each_row(a, len(self.y)) for a in (weights, offset))

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, chosen: slice | NDArray[np.intp]) -> "Likelihood":
        """The likelihood of some of the rows."""
        X, y, weights, offset = (a[chosen] for a in (self.X, self.y, self.weights, self.offset))
        return Likelihood(self.family, Design(X, self.design.ones), y, self.link, weights, offset)

    def scores(self, theta: ArrayLike) -> Array:
        by_class = np.asarray(theta).reshape(*self.y.shape[1:], -1)
        return (self.design.times(by_class) + self.offset).T

    def natural(self, s: Array) -> Natural:
        """Each row's η, and its first two derivatives by the score. η is NaN where invalid."""
        family = self.family
        if self.link in family.shortcuts:
            return family.shortcuts[self.link](s)
        link = family.link_called(self.link)
        mean = link.response(s)
        valid = (s > link.lowest_score) & (family.support.low < mean) & (mean < family.support.high)
        eta = np.where(valid, family.natural(mean), np.nan)
        # Differentiate a'(η(s)) = μ(s) once, and again.
        variance = family.variance(eta)
        slope = link.slope(s) / variance
        return eta, slope, (link.curvature(s) - family.third_cumulant(eta) * slope**2) / variance

    def expansion(self, s: Array, orders: Container[int]) -> list[Any]:
        """At these scores: the value (0), the gradient (1) and the Hessian (2), as asked for.

        Under the canonical link η' is 1 and η'' is 0, so the gradient is error times input,
        and the Hessian weights each row by its variance.
        """
        family, is_canonical = self.family, self.family.is_canonical(self.link)
        eta, slope, bend = self.natural(s)
        terms = []
        if 0 in orders:  # Σ w·(yη − a)
            terms.append(self.weights @ family.exponent(self.y, eta))
        if 1 in orders or 2 in orders:
            errors = family.error(self.y, eta)
        if 1 in orders:  # Σ w·(y − a')·η'·x
            pulls = errors if is_canonical else errors * slope
            terms.append(self.design.total(self.weights * pulls.T).ravel())
        if 2 in orders:  # −Σ w·(a''·η'² − (y − a')·η'')·xxᵀ
            variance = family.variance(eta)
            curvature = variance if is_canonical else variance * slope * slope - errors * bend
            terms.append(-self._sum_of_outer_products(curvature))
        return terms

    def value(self, theta: ArrayLike) -> float:
        """All of ℓ that θ can change."""
        return self.expansion(self.scores(theta), [0])[0]

    def gradient(self, theta: ArrayLike) -> Vector:
        return self.expansion(self.scores(theta), [1])[0]

    def hessian(self, theta: ArrayLike) -> Matrix:
        return self.expansion(self.scores(theta), [2])[0]

    def log_likelihood(self, theta: ArrayLike) -> float:
        """All of ℓ, the terms log b(y) included."""
        return self.value(theta) + float(np.sum(self.family.log_base(self.y, self.weights)))

    def information(self, theta: ArrayLike) -> Matrix:
        """The mean of −H over y. The errors average to 0, which leaves Σ w·a''·η'²·xxᵀ."""
        return self._sum_of_outer_products(self.row_information(self.scores(theta)))

    def row_information(self, s: Array) -> Array:
        eta, slope, _ = self.natural(s)
        return self.family.variance(eta) * slope * slope

    def _sum_of_outer_products(self, factors: Array) -> Matrix:
        """Σ w·factor·xxᵀ. Where each factor is a k × k matrix, each entry gives one block."""
        if factors.ndim == 1:
            return self.design.outer_total(self.weights * factors)
        k, d = factors.shape[1], self.X.shape[1] + self.design.ones
        blocks = np.zeros((k, d, k, d))
        for j, m in combinations(range(k), 2):  # each factor's rows sum to 0, so the blocks' do too
            block = self._sum_of_outer_products(-factors[:, j, m])
            blocks[j, :, m] = blocks[m, :, j] = -block
            blocks[j, :, j] += block
            blocks[m, :, m] += block
        return blocks.reshape(k * d, k * d)


def _for_each_row(values: ArrayLike, n: int) -> Vector:
    array = np.asarray(values, dtype=float)
    return array if array.ndim else np.full(n, array)
