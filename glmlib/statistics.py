"""What a fitted GLM says about its data. Nothing here is worked out until it is asked for."""

import sys
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from glmlib.arrays import Matrix, Vector
from glmlib.errors import ConvergenceError, NoMLEError
from glmlib.fitting import MOST_PARAMETERS, solve
from glmlib.likelihood import natural
from glmlib.linalg import column_norms, row_blocks
from glmlib.problem import Fit, Problem
from glmlib.shortcuts import Natural

RESIDUALS = ("response", "pearson", "deviance")


@dataclass
class Statistics:
    problem: Problem  # without its features
    fit: Fit

    @cached_property
    def natural(self) -> Natural:
        return natural(self.problem.family, self.problem.link, self.fit.scores)

    @property
    def degrees_of_freedom(self) -> int:
        return len(self.problem.y) - len(self.fit.theta)

    @cached_property
    def deviance(self) -> float:
        return float(self._row_deviances().sum())

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with no features, or NaN where that model has no fit."""
        null = replace(self.problem, l2=0.0)
        try:
            with np.errstate(all="ignore"):  # with no intercept, a score of 0 may be invalid
                return Statistics(null, solve(null)).deviance
        except (ConvergenceError, NoMLEError):
            return np.nan

    @cached_property
    def dispersion(self) -> float:
        """Pearson's estimate, or NaN if the fit has left no residuals to estimate it from."""
        if not self.problem.family.estimates_dispersion:
            return 1.0
        squares, spare = 0.0, self.degrees_of_freedom
        for rows in row_blocks(len(self.problem.y), 1, size=10_000):  # more would wake BLAS threads
            errors, ratios = self._errors_over_variances(rows)
            squares += errors.dot(ratios)
        return float(squares / spare) if spare > 0 else np.nan

    @cached_property
    def loglik(self) -> float:
        family, y = self.problem.family, self.problem.y
        if family.ceiling is None:
            data = self.problem.data
            return float(family.log_density(data.y, self.natural[0], data.row_weights()).sum())
        dispersion = self.deviance / len(y) if family.estimates_dispersion else 1.0
        if not dispersion:
            return np.inf
        ceiling = family.ceiling(y, self.problem.data.row_weights() / dispersion).sum()
        return float(ceiling - self.deviance / (2 * dispersion))

    @property
    def aic(self) -> float:
        count = len(self.fit.theta) + self.problem.family.estimates_dispersion
        return 2 * count - 2 * self.loglik

    @property
    def stderr(self) -> Vector:
        return np.sqrt(self.dispersion) * column_norms(self._covariance_root().T)

    @property
    def covariance(self) -> Matrix:
        root = self._covariance_root()
        return self.dispersion * root @ root.T

    def residuals(self, kind: str) -> Vector:
        if kind == "pearson":
            errors, ratios = self._errors_over_variances(slice(None))
            return np.sign(errors) * np.sqrt(errors * ratios)
        errors = self.problem.family.error(self.problem.y, self.natural[0])
        return errors if kind == "response" else np.sign(errors) * np.sqrt(self._row_deviances())

    def _errors_over_variances(self, rows: slice) -> tuple[Vector, Vector]:
        """y − μ, and that over its variance. Their product is the squared Pearson residual."""
        family, weights = self.problem.family, self.problem.data.weights
        eta = natural(family, self.problem.link, self.fit.scores[rows])[0]
        errors = family.error(self.problem.y[rows], eta)
        # A row whose mean has rounded to y has no variance either, and its residual tends to 0.
        ratios = errors / (family.variance(eta) + sys.float_info.min)
        return errors, ratios if weights is None else ratios * weights[rows]

    def _row_deviances(self) -> Vector:
        deviances = self.problem.family.deviance(self.problem.y, self.natural[0])
        return self.problem.data.row_weights() * np.maximum(deviances, 0)

    def _covariance_root(self) -> Matrix:
        if self.fit.covariance_root is None:
            raise AttributeError(
                f"Standard errors need the Hessian, which is not formed for more than "
                f"{MOST_PARAMETERS:,} parameters."
            )
        return self.fit.covariance_root


@dataclass(frozen=True)
class LikelihoodRatio:
    statistic: float  # the fall in deviance, over the larger model's dispersion
    degrees_of_freedom: int
    p_value: float


def likelihood_ratio(smaller: Statistics, larger: Statistics) -> LikelihoodRatio:
    one, other = smaller.problem, larger.problem
    if one.l2 or other.l2:
        raise ValueError("The test does not hold for penalised fits. Fit both with l2=0.")
    if (repr(one.family), one.link) != (repr(other.family), other.link):
        raise ValueError("The models differ in family or link, so neither is nested in the other.")
    weights = other.data.row_weights()
    if not (np.array_equal(one.y, other.y) and np.array_equal(one.data.row_weights(), weights)):
        raise ValueError("The models were fitted to different y or weights. Use the same rows.")
    extra = smaller.degrees_of_freedom - larger.degrees_of_freedom
    if extra <= 0:
        raise ValueError("The second model must have more coefficients than the first.")
    # At its maximum, a model's errors are orthogonal to every change of score that it could make.
    pulls = weights * larger.residuals("response") * larger.natural[1]
    change = smaller.fit.scores - larger.fit.scores
    noise = 1e-9 * np.abs(weights * other.y * larger.natural[1]) @ np.abs(change)
    if abs(pulls @ change) > 1e-6 * np.abs(pulls) @ np.abs(change) + noise:
        raise ValueError(
            "The first model is not nested in the second. Give the second all of its columns, "
            "and the same offset."
        )
    fall = max(smaller.deviance - larger.deviance, 0.0)
    statistic = fall / larger.dispersion if larger.dispersion else np.inf
    return LikelihoodRatio(statistic, extra, float(chdtrc(extra, statistic)))
