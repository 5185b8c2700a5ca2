"""The one log-likelihood, gradient and Hessian that every model in the library shares.

Each is worked out row by row in terms of the score s = θᵀx, then carried over to θ through X.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glmlib.arrays import Array, Matrix, Vector
from glmlib.families import Family
from glmlib.links import LINKS
from glmlib.shortcuts import Natural


class Likelihood:
    """ℓ(θ) for the rows of X, which includes a column of ones if the model has an intercept.

    Where y has k columns, θ holds k vectors of weights end to end.
    """

    def __init__(
        self,
        family: Family,
        X: ArrayLike,
        y: ArrayLike,
        link: str | None = None,
        weights: ArrayLike = 1.0,
        offset: ArrayLike = 0.0,
    ) -> None:
        self.family, self.link = family, link or family.link
        self.X, self.y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        self.weights = np.broadcast_to(np.asarray(weights, dtype=float), len(self.y))
        self.offset = np.broadcast_to(np.asarray(offset, dtype=float), self.y.shape)

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, chosen: slice | NDArray[np.intp]) -> "Likelihood":
        """The likelihood of some of the rows."""
        X, y, weights, offset = (a[chosen] for a in (self.X, self.y, self.weights, self.offset))
        return Likelihood(self.family, X, y, self.link, weights, offset)

    def scores(self, theta: Vector) -> Array:
        return self.X @ np.reshape(theta, (*self.y.shape[1:], -1)).T + self.offset

    def natural(self, theta: Vector) -> Natural:
        """Each row's η, and its first two derivatives by the score. η is NaN where invalid."""
        family, s = self.family, self.scores(theta)
        if self.link in family.shortcuts:
            return family.shortcuts[self.link](s)
        link = LINKS[self.link]
        mean = link.response(s)
        valid = (s > link.lowest_score) & (family.support.low < mean) & (mean < family.support.high)
        eta = np.where(valid, family.natural(mean), np.nan)
        # Differentiate a'(η(s)) = μ(s) once, and again.
        variance = family.variance(eta)
        slope = link.slope(s) / variance
        return eta, slope, (link.curvature(s) - family.third_cumulant(eta) * slope**2) / variance

    def value(self, theta: Vector) -> float:
        """Σ w·(yη − a(η)): all of ℓ that θ can change."""
        eta, _, _ = self.natural(theta)
        return float(self.weights @ self.family.exponent(self.y, eta))

    def log_likelihood(self, theta: Vector) -> float:
        """All of ℓ, the terms log b(y) included."""
        return self.value(theta) + float(np.sum(self.family.log_base(self.y, self.weights)))

    def gradient(self, theta: Vector) -> Vector:
        """Σ w·(y − a'(η))·η'·x. Under the canonical link η' is 1: error times input."""
        eta, slope, _ = self.natural(theta)
        errors = (self.y - self.family.mean(eta)) * slope
        return ((self.weights * errors.T) @ self.X).ravel()

    def hessian(self, theta: Vector) -> Matrix:
        """Σ w·((y − a'(η))·η'' − a''(η)·η'²)·xxᵀ. Under the canonical link η'' is 0."""
        eta, slope, curvature = self.natural(theta)
        second = -self.family.variance(eta) * slope * slope
        if np.any(curvature):
            second += (self.y - self.family.mean(eta)) * curvature
        return self._sum_of_outer_products(second)

    def information(self, theta: Vector) -> Matrix:
        """The mean of −H over y. The errors average to 0, which leaves Σ w·a''(η)·η'²·xxᵀ."""
        return self._sum_of_outer_products(self.row_information(theta))

    def row_information(self, theta: Vector) -> Array:
        eta, slope, _ = self.natural(theta)
        return self.family.variance(eta) * slope * slope

    def _sum_of_outer_products(self, factors: Array) -> Matrix:
        """Σ w·factor·xxᵀ. Where each factor is a k × k matrix, each entry gives one block."""
        if factors.ndim == 1:
            return (self.X.T * (self.weights * factors)) @ self.X
        k, d = factors.shape[1], self.X.shape[1]
        blocks = np.empty((k, d, k, d))
        for j, m in combinations_with_replacement(range(k), 2):
            blocks[j, :, m] = blocks[m, :, j] = self._sum_of_outer_products(factors[:, j, m])
        return blocks.reshape(k * d, k * d)


@dataclass(frozen=True)
class Penalised:
    """ℓ(θ) − ½θᵀPθ, for a symmetric penalty matrix P."""

    likelihood: Likelihood
    penalty: Matrix

    def value(self, theta: Vector) -> float:
        return self.likelihood.value(theta) - float(theta @ self.penalty @ theta) / 2

    def gradient(self, theta: Vector) -> Vector:
        return self.likelihood.gradient(theta) - self.penalty @ theta

    def hessian(self, theta: Vector) -> Matrix:
        return self.likelihood.hessian(theta) - self.penalty

    def information(self, theta: Vector) -> Matrix:
        return self.likelihood.information(theta) + self.penalty
