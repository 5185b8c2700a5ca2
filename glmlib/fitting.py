"""Find the maximum, or find out why there is none.

Ordinary data get the quick route: centred columns and Newton's method. Whatever that can't vouch
for gets the careful one, with whitened columns, a rank check and a test for separation.
"""

from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.linalg import LinAlgError

from glmlib import solvers
from glmlib.arrays import Array, Matrix, Vector
from glmlib.convergence import TOLERANCE, level_point, peak, score_changes
from glmlib.coordinates import Centred, centred, scaled, whitened
from glmlib.errors import ConvergenceError
from glmlib.families import gaussian
from glmlib.linalg import cholesky, invert, is_well_conditioned
from glmlib.objective import Blockwise
from glmlib.problem import Fit, Problem
from glmlib.rank import independent_coordinates, is_above_rounding
from glmlib.separation import refuse_if_separated
from glmlib.start import careful_start, level_start

SOLVERS = ("newton", "gradient")
MOST_PARAMETERS = 10_000  # for Newton's method; their Hessian takes 800 MB
SAMPLE = 11  # a warm start uses one row in this many, a prime that few data sets repeat with


def require_small_enough(size: int, solver: str) -> None:
    if size > MOST_PARAMETERS and solver == "newton":
        raise ValueError(
            f"This model has {size:,} parameters, and Newton's method takes at most "
            f'{MOST_PARAMETERS:,}. Pass solver="gradient", which needs no Hessian, with l2 > 0.'
        )


def solve(problem: Problem, solver: str = "newton") -> Fit:
    require_small_enough(problem.size, solver)
    if not problem.size:
        return Fit(np.empty(0), problem.data.offset, np.empty((0, 0)))
    with np.errstate(all="ignore"):  # a trial point may overflow; none is accepted
        if problem.size > MOST_PARAMETERS and problem.l2:
            return _without_hessian(problem)
        if problem.family is gaussian and problem.link == "identity" and solver == "newton":
            return _least_squares(problem)
        return (solver == "newton" and _quickly(problem)) or _carefully(problem, solver)


def _least_squares(problem: Problem) -> Fit:
    objective = Blockwise(problem, _roughly_centred(problem), order=1)
    start = level_start(problem)
    if factors := _trusted_factors(objective, start):
        steps, (R, inverse) = 2, factors
    else:
        coordinates = independent_coordinates(problem)
        objective = Blockwise(problem, Centred(problem.intercept, coordinates.centre), order=1)
        steps, R, inverse = 4, coordinates.R, invert(coordinates.R)
    *_, before, gamma = islice(solvers.least_squares(objective, start, R), steps + 1)
    return _finish(objective, before, gamma - before, inverse)


def _quickly(problem: Problem, tolerance: float = TOLERANCE) -> Fit | None:
    rough = None
    if len(problem.y) > max(2000, 10 * SAMPLE * problem.width):
        rough = _quickly(problem.sample(SAMPLE), tolerance=0.3)
    objective = Blockwise(problem, _roughly_centred(problem), order=2)
    start = objective.coordinates_of(rough.theta if rough else level_start(problem))
    gamma, step = peak(objective, solvers.newton(objective, start), 25, tolerance)
    if step is not None and (factors := _trusted_factors(objective, gamma)):
        return _finish(objective, gamma, step, factors[1])
    return None


def _carefully(problem: Problem, solver: str) -> Fit:
    order = 2 if solver == "newton" else 1
    objective = Blockwise(problem, independent_coordinates(problem), order)
    gamma = careful_start(objective)
    for attempt in range(5):
        gamma, step = _climb(objective, gamma, solver)
        factors = None if step is None else _factors(objective.information(gamma))
        # Separated rows can round to certainty, and leave a flat top that looks like a peak.
        if attempt == 0 and not (factors and np.abs(factors[1]).max() < 1e4):
            refuse_if_separated(problem)
        if step is not None and factors and is_well_conditioned(*factors):
            return _finish(objective, gamma, step, factors[1])
        # A few rows may hold nearly all the information. Choose coordinates that suit them.
        theta, coordinates = objective.weights_of(gamma), whitened(problem, _say(objective, gamma))
        if not (np.isfinite(coordinates.R).all() and np.diag(coordinates.R).all()):
            break
        objective = Blockwise(problem, coordinates, order)
        gamma = objective.coordinates_of(theta)
    raise _no_maximum(problem)


def _climb(objective: Blockwise, start: Vector, solver: str) -> tuple[Vector, Vector | None]:
    if solver == "gradient":
        start, _ = level_point(objective, solvers.adaptive_ascent(objective, start))
        return peak(objective, iter([start]), 1)
    gamma, step = peak(objective, solvers.newton(objective, start), 100)
    if step is None and not objective.problem.family.is_canonical(objective.problem.link):
        # Fisher scoring is slower, but it is never misled by curvature, and it shies from edges.
        with suppress(LinAlgError):
            for gamma in islice(solvers.fisher_scoring(objective, start), 100):  # noqa: B007
                pass
        return peak(objective, solvers.newton(objective, gamma), 30)
    return gamma, step


def _without_hessian(problem: Problem) -> Fit:
    refuse_if_separated(problem)
    objective = Blockwise(problem, scaled(problem, problem.data.weights), order=1)
    start = objective.coordinates_of(level_start(problem))
    gamma, arrived = level_point(objective, solvers.adaptive_ascent(objective, start))
    if not arrived:
        raise _no_maximum(problem)
    return _finish(objective, gamma, np.zeros_like(gamma), None)


def _roughly_centred(problem: Problem) -> Centred:
    return centred(problem, problem.data.weights, every=1 + len(problem.y) // 500)


def _factors(information: Matrix) -> tuple[Matrix, Matrix] | None:
    """The Cholesky triangle and its inverse, if there is one."""
    with suppress(LinAlgError):
        R = cholesky(information)
        return R, invert(R)
    return None


def _trusted_factors(objective: Blockwise, gamma: Vector) -> tuple[Matrix, Matrix] | None:
    """The same, but only if the columns are clearly independent."""
    problem, factors = objective.problem, _factors(objective.information(gamma))
    if not factors or not is_well_conditioned(*factors):
        return None
    centre = objective.coordinates.centre * factors[0][0, 0]  # that entry is the norm of the ones
    return (
        factors
        if is_above_rounding(factors[1][problem.intercept : problem.width], centre)
        else None
    )


def _say(objective: Blockwise, gamma: Vector) -> Vector:
    """How much information each row holds at γ."""
    objective.value(gamma)
    problem = objective.problem

    def held(rows: slice) -> Array:
        each = problem.likelihood(problem.data.X[rows], rows).row_information(
            objective.scores[rows]
        )
        return each if each.ndim == 1 else np.einsum("ijj->i", each)

    return problem.data.weights * np.concatenate(list(map(held, objective.blocks)))


def _finish(objective: Blockwise, gamma: Vector, step: Vector, inverse: Matrix | None) -> Fit:
    objective.value(gamma)
    scores = objective.scores + score_changes(objective, objective.weights_of(step), slice(None))
    root = None if inverse is None or scores.ndim == 2 else objective.weights_of(inverse)
    return Fit(objective.weights_of(gamma + step), scores, root)


def _no_maximum(problem: Problem) -> ConvergenceError:
    return ConvergenceError(
        f"The fit found no maximum at which the {problem.link} link gives every row a valid "
        f"{problem.family.name} mean. The best fit may lie on the edge of that range, or at "
        "infinity. Try another link, or a larger l2."
    )
