"""Find the maximum, or find out why there is none.

Ordinary data get the quick route: centred columns and Newton's method. Whatever that can't vouch
for gets the careful one, with whitened columns, a rank check and a test for separation.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import islice, pairwise

import numpy as np
from numpy.linalg import LinAlgError

from glmlib import solvers
from glmlib.arrays import Array, Matrix, Vector
from glmlib.convergence import TOLERANCE, is_negligible, level_point, peak, score_changes
from glmlib.coordinates import Centred, cheapest, scaled, whitened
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
SAMPLING = (3, 5, 11)  # a warm start may use one row in so many; few data repeat so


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
    objective = Blockwise(problem, cheapest(problem), [1])
    start = level_start(problem)
    if factors := _trusted_factors(objective, start):
        steps, (R, inverse) = 2, factors
    else:
        coordinates = independent_coordinates(problem)
        objective = Blockwise(problem, Centred(problem.intercept, coordinates.centre), [1])
        steps, R, inverse = 4, coordinates.R, invert(coordinates.R)
    *_, before, gamma = islice(solvers.least_squares(objective, start, R), steps + 1)
    # With only two steps, the second moved no score by more than its rounding error.
    return _finish(objective, before, gamma - before, inverse, rescore=steps > 2)


def _quickly(problem: Problem) -> Fit | None:
    objective = Blockwise(problem, cheapest(problem), [0, 1, 2])
    gamma, step = peak(objective, solvers.newton(objective, _warm_start(objective)), 25)
    if step is not None and (factors := _trusted_factors(objective, gamma)):
        return _finish(objective, gamma, step, factors[1])
    return None


def _warm_start(objective: Blockwise) -> Vector:
    """Fit a sample of the rows. Its Hessian then steers cheap steps on all of them."""
    problem, coordinates = objective.problem, objective.coordinates
    gamma = objective.coordinates_of(level_start(problem))
    every = max(
        (p for p in SAMPLING if len(problem.y) >= p * (500 + 40 * problem.width)), default=0
    )
    if not every:
        return gamma
    sample = Blockwise(problem.sample(every), coordinates, [0, 1, 2])
    rough, step = peak(sample, solvers.newton(sample, gamma), 10, tolerance=0.05)
    if step is None:
        return gamma
    R, slopes = cholesky(-sample.hessian(rough)), Blockwise(problem, coordinates, [1])
    del sample  # to free its copy of the rows
    best, shortest = gamma, np.inf
    for before, after in pairwise(islice(solvers.least_squares(slopes, rough + step, R), 20)):
        length = float(np.linalg.norm(R @ (after - before)))
        if not length < shortest / 2:
            break
        best, shortest = after, length
        if is_negligible(slopes, after - before, TOLERANCE):
            break
    return best


def _carefully(problem: Problem, solver: str) -> Fit:
    orders = [0, 1, 2] if solver == "newton" else [0, 1]
    objective = Blockwise(problem, independent_coordinates(problem), orders)
    gamma = careful_start(objective)
    check_separation = cache(partial(refuse_if_separated, problem))  # solved at most once
    for attempt in range(5):
        gamma, step = _climb(objective, gamma, solver, check_separation)
        factors = None if step is None else _factors(objective.information(gamma))
        # Separated rows can round to certainty, and leave a flat top that looks like a peak.
        if attempt == 0 and not (factors and np.abs(factors[1]).max() < 1e4):
            check_separation()
        if step is not None and factors and is_well_conditioned(*factors):
            return _finish(objective, gamma, step, factors[1])
        # A few rows may hold nearly all the information. Choose coordinates that suit them.
        theta, coordinates = objective.weights_of(gamma), whitened(problem, _say(objective, gamma))
        if not (np.isfinite(coordinates.R).all() and np.diag(coordinates.R).all()):
            break
        objective = Blockwise(problem, coordinates, orders)
        gamma = objective.coordinates_of(theta)
    raise _no_maximum(problem)


def _climb(
    objective: Blockwise, start: Vector, solver: str, check_separation: Callable[[], None]
) -> tuple[Vector, Vector | None]:
    if solver == "gradient":
        start, _ = level_point(objective, solvers.adaptive_ascent(objective, start))
        return peak(objective, iter([start]), 1)
    is_canonical = objective.problem.family.is_canonical(objective.problem.link)
    gamma, step = peak(objective, solvers.newton(objective, start), 25 if is_canonical else 100)
    if step is None and is_canonical:
        check_separation()  # the usual cause, and cheaper than climbing on
        return peak(objective, solvers.newton(objective, gamma), 76)
    if step is None:
        # Fisher scoring is slower, but it is never misled by curvature, and it shies from edges.
        with suppress(LinAlgError):
            for gamma in islice(solvers.fisher_scoring(objective, start), 100):  # noqa: B007
                pass
        return peak(objective, solvers.newton(objective, gamma), 30)
    return gamma, step


def _without_hessian(problem: Problem) -> Fit:
    refuse_if_separated(problem)
    objective = Blockwise(problem, scaled(problem, problem.data.weights), [0, 1])
    start = objective.coordinates_of(level_start(problem))
    gamma, arrived = level_point(objective, solvers.adaptive_ascent(objective, start))
    if not arrived:
        raise _no_maximum(problem)
    return _finish(objective, gamma, np.zeros_like(gamma), None)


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
    problem, scores = objective.problem, objective.scores_at(gamma)

    def held(rows: slice) -> Array:
        each = problem.likelihood(problem.data.X[rows], rows).row_information(scores[rows])
        return each if each.ndim == 1 else np.einsum("ijj->i", each)

    return problem.data.weights * np.concatenate(list(map(held, objective.blocks)))


def _finish(
    objective: Blockwise, gamma: Vector, step: Vector, inverse: Matrix | None, rescore: bool = True
) -> Fit:
    scores = objective.scores_at(gamma)
    change = objective.weights_of(step)
    for rows in objective.blocks if rescore else []:
        scores[rows] += score_changes(objective, change, rows)
    root = None if inverse is None or scores.ndim == 2 else objective.weights_of(inverse)
    return Fit(objective.weights_of(gamma + step), scores, root)


def _no_maximum(problem: Problem) -> ConvergenceError:
    return ConvergenceError(
        f"The fit found no maximum at which the {problem.link} link gives every row a valid "
        f"{problem.family.name} mean. The best fit may lie on the edge of that range, or at "
        "infinity. Try another link, or a larger l2."
    )
