"""The generalized linear model."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from glmlib.arrays import Vector
from glmlib.errors import ConvergenceError, InvalidDataError, NoMLEError
from glmlib.estimator import Estimator, require_between, require_choice, several_classes
from glmlib.families import BINARY, COUNTS, FAMILIES, PROPORTIONS, Family
from glmlib.fitting import PLANS, Problem
from glmlib.inputs import Data, listed, numbers_per_row, training_data
from glmlib.linalg import column_norms
from glmlib.links import LINKS
from glmlib.separation import shown


@dataclass(eq=False)
class GLM(Estimator):
    """y has a distribution from `family`, whose mean `link` ties to a linear score.

    `link=None` is the family's default. `l2` subtracts l2/2·‖coef‖² from the log-likelihood.
    """

    family: str | Family = "gaussian"
    link: str | None = None
    l2: float = 0.0
    fit_intercept: bool = True
    solver: str = "newton"

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> Self:
        """Find the maximum-likelihood fit, or raise. X has no column of ones."""
        family, link = self._family_and_link()
        data = training_data(X, y, sample_weight, offset)
        response = _response(family, data, weighted=sample_weight is not None)
        problem = Problem(family, link, data, response, bool(self.fit_intercept), self.l2)
        fit = problem.solve(self.solver)

        n, size, weights = len(response), len(fit.theta), data.weights
        with np.errstate(all="ignore"):  # a perfect fit has dispersion 0
            deviance = _deviance(problem, fit.eta)
            null_deviance = _null_deviance(problem)
            dispersion, likeliest = 1.0, 1.0
            if family.estimates_dispersion:
                pearson = weights @ (
                    (response - family.mean(fit.eta)) ** 2 / family.variance(fit.eta)
                )
                dispersion, likeliest = (
                    float(pearson) / (n - size) if n > size else np.nan,
                    deviance / n,
                )
            loglik = np.inf
            if likeliest > 0:
                ceiling = np.sum(family.ceiling(response, weights / likeliest))
                loglik = float(ceiling - deviance / (2 * likeliest))

        self._remember_columns(data)
        self._link = link
        self.intercept_ = float(fit.theta[0]) if problem.intercept else 0.0
        self.coef_ = fit.theta[int(problem.intercept) :]
        self.stderr_ = np.sqrt(dispersion) * column_norms(fit.covariance_root.T)
        self.deviance_, self.null_deviance_ = deviance, null_deviance
        self.dispersion_, self.loglik_ = float(dispersion), loglik
        self.aic_ = 2 * (size + family.estimates_dispersion) - 2 * loglik
        return self

    def predict(self, X: ArrayLike, offset: ArrayLike | None = None) -> Vector:
        """The mean of y for each row."""
        scores = self._new_rows(X) @ self.coef_ + self.intercept_
        if offset is not None:
            scores += numbers_per_row(offset, "offset", len(scores))
        with np.errstate(over="ignore"):
            return LINKS[self._link].response(scores)

    def _family_and_link(self) -> tuple[Family, str]:
        if not isinstance(self.family, Family):
            require_choice("family", self.family, FAMILIES)
        family = self.family if isinstance(self.family, Family) else FAMILIES[self.family]
        link = family.link if self.link is None else self.link
        require_choice("link", link, LINKS)
        require_choice("solver", self.solver, PLANS)
        require_between("l2", self.l2, 0, np.inf)
        return family, link


def _response(family: Family, data: Data, weighted: bool) -> Vector:
    """y as numbers that the family can produce."""
    if family.support is BINARY:
        classes, codes = several_classes(data)
        if len(classes) > 2:
            raise InvalidDataError(
                f"y has {len(classes)} values ({listed(map(shown, classes))}), but the bernoulli "
                'family has two. Use SoftmaxRegression for classes, or "binomial" for proportions.'
            )
        return codes.astype(float)
    y = data.numeric_y()
    outside, advice = ~family.support.contains(y), "Correct that row, or choose another family."
    if family.support is COUNTS and (y >= 0).all():
        advice = "For a rate, pass the count as y and the log of the exposure as offset."
    if family.support is PROPORTIONS:
        advice = "Pass successes / trials as y, and the number of trials as sample_weight."
        outside |= ~BINARY.contains(y) & (not weighted)
    if outside.any():
        row = outside.argmax()
        raise InvalidDataError(
            f"y is {y[row]:g} in row {data.rows[row]}, but the {family.name} family needs "
            f"{family.support.description}. {advice}"
        )
    return y


def _deviance(problem: Problem, eta: Vector) -> float:
    return max(float(problem.data.weights @ problem.family.deviance(problem.y, eta)), 0.0)


def _null_deviance(problem: Problem) -> float:
    """The deviance with no features, or NaN where that model has no fit."""
    data = problem.data
    if problem.intercept and not data.offset.any():
        mean = np.average(problem.y, weights=data.weights)
        return _deviance(problem, problem.family.natural(np.full(1, mean)))
    null = replace(problem, data=replace(data, X=data.X[:, :0], names=None), l2=0.0)
    try:
        return _deviance(null, null.solve().eta)
    except (ConvergenceError, NoMLEError):
        return np.nan
