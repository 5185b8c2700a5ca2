"""Run a solver until it has reached the maximum, or find out why it can't."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.linalg import LinAlgError

from glmlib import solvers
from glmlib.arrays import Array, Matrix, Vector
from glmlib.basis import Basis, independent_basis
from glmlib.errors import ConvergenceError
from glmlib.families import Family, gaussian
from glmlib.inputs import Data
from glmlib.likelihood import Likelihood, Penalised
from glmlib.linalg import solve_positive, whiten
from glmlib.separation import refuse_if_separated
from glmlib.start import starting_point, typical_score

Solver = Callable[[solvers.Objective, Vector], Iterator[Vector]]

# Each solver, its limit on steps, and the relative change in every score at which it stops.
# Newton's method squares its error at each step, so it can stop at a larger change.
NEWTON = (solvers.newton, 100, 1e-7)
FISHER = (solvers.fisher_scoring, 200, 1e-7)
GRADIENT = (solvers.adaptive_ascent, 10_000, 1e-13)
# The first of each solver's plans that reaches the maximum wins.
PLANS = {"newton": ([NEWTON], [FISHER, NEWTON]), "gradient": ([GRADIENT],)}


@dataclass(frozen=True)
class Fit:
    theta: Array  # the intercept first; a column for each class, where there are classes
    eta: Array
    covariance_root: Matrix  # C, such that CCᵀ is the covariance of θ at dispersion 1


@dataclass(frozen=True)
class Problem:
    family: Family
    link: str
    data: Data
    y: Array
    intercept: bool
    l2: float

    def solve(self, solver: str = "newton") -> Fit:
        data = self.data
        basis = independent_basis(data.X, data.weights, self.intercept, self.l2, data.columns)
        with np.errstate(all="ignore"):  # a trial point may overflow; none is accepted
            if self.family is gaussian and self.link == "identity":
                return self._least_squares(basis)
            return self._climb(basis, solver)

    def _least_squares(self, basis: Basis) -> Fit:
        target, weights = self.y - self.data.offset, self.data.weights
        level = np.average(target, weights=weights) if self.intercept else 0.0
        padded = np.pad((target - level) * np.sqrt(weights), (0, len(basis.ridge)))
        theta = solvers.path(solvers.least_squares(basis.stacked, padded, basis.R), 2)[-1]
        eta = basis.centred @ theta + level + self.data.offset
        theta = basis.uncentre(theta)
        theta[:1] += level
        return Fit(theta, eta, basis.weights_of(np.eye(len(theta))))

    def _climb(self, basis: Basis, solver: str) -> Fit:
        objective = self._objective(basis)
        gamma = starting_point(objective)
        for attempt in range(4):
            gamma, arrived = _ascend(objective, gamma, solver)
            information = objective.information(gamma)
            if not np.isfinite(information).all():
                break
            curvatures, axes = np.linalg.eigh(information)
            # Separated rows can round to certainty, and leave a flat top that looks like a peak.
            if attempt == 0 and not (arrived and curvatures.min(initial=1) > 1e-9):
                refuse_if_separated(objective.likelihood, self.data, self.intercept, self.l2)
            if arrived and curvatures.min(initial=np.inf) > 1e-7 * curvatures.max(initial=0):
                root = basis.weights_of(axes / np.sqrt(curvatures)) if self.y.ndim == 1 else axes
                eta, _, _ = objective.likelihood.natural(gamma)
                return Fit(basis.weights_of(self._by_class(gamma)), eta, root)
            # A few rows hold nearly all the information. Choose coordinates that suit them.
            theta = basis.weights_of(self._by_class(gamma))
            held = objective.likelihood.row_information(gamma)
            held = held if held.ndim == 1 else np.einsum("ijj->i", held)
            basis = Basis(self.data.X, self.data.weights * held, self.intercept, self.l2)
            if not np.diag(basis.R).all():
                break
            objective, gamma = self._objective(basis), basis.coordinates_of(theta).T.ravel()
        raise ConvergenceError(
            f"The fit found no maximum at which the {self.link} link gives every row a valid "
            f"{self.family.name} mean. The best fit may lie on the edge of that range, or at "
            "infinity. Try another link, or pass l2 > 0."
        )

    def _objective(self, basis: Basis) -> Penalised:
        data, Z, ridge = self.data, whiten(basis.R, basis.centred), whiten(basis.R, basis.ridge)
        penalty = ridge.T @ ridge
        if self.y.ndim == 1:
            likelihood = Likelihood(self.family, Z, self.y, self.link, data.weights, data.offset)
            return Penalised(likelihood, penalty)
        # Adding one vector to every class changes nothing. Penalising the classes' mean costs
        # the fit nothing either, and picks out the weights that sum to 0.
        k = self.y.shape[1]
        penalty = np.kron(np.eye(k), penalty) + np.kron(np.ones((k, k)) / k, np.eye(Z.shape[1]))
        return Penalised(Likelihood(self.family, Z, self.y, self.link, data.weights), penalty)

    def _by_class(self, gamma: Vector) -> Array:
        return gamma.reshape(*self.y.shape[1:], -1).T


def _ascend(objective: Penalised, start: Vector, solver: str) -> tuple[Vector, bool]:
    """The last point reached, and whether it is a maximum."""
    likelihood = objective.likelihood
    unit = typical_score(likelihood)

    def is_still(before: Vector, after: Vector, tolerance: float) -> bool:
        old, new = likelihood.scores(before), likelihood.scores(after)
        return bool((np.abs(new - old) <= tolerance * (np.abs(new) + unit)).all())

    for plan in PLANS[solver]:
        gamma = start
        with suppress(LinAlgError):
            for method, limit, tolerance in plan:
                for following in islice(method(objective, gamma), 1, limit):
                    before, gamma = gamma, following
                    if is_still(before, gamma, tolerance):
                        break
            # Halving also stalls against the edge of a link's range. At a true maximum a full
            # Newton step goes nowhere, and the edge is many such steps away.
            step = solve_positive(-objective.hessian(gamma), objective.gradient(gamma))
            inside = np.isfinite(objective.value(gamma + 100 * step))
            if inside and is_still(gamma, gamma + step, 1e-8):
                return gamma + step, True
    return gamma, False
