"""Find the maximum, or find out why there is none.

Ordinary data get the quick route: centred columns and Newton's method. Whatever that can't vouch
for gets the careful one, with whitened columns, a rank check and a test for separation.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import islice

import numpy as np
from numpy.linalg import LinAlgError

from glmlib import solvers
from glmlib.arrays import Array, Matrix, Vector
from glmlib.convergence import level_point, peak
from glmlib.coordinates import Centred, cheapest, scaled, whitened
from glmlib.errors import ConvergenceError
from glmlib.families import gaussian
from glmlib.likelihood import Likelihood, natural
from glmlib.linalg import invert, trusted_factors
from glmlib.objective import Blockwise
from glmlib.problem import Fit, Problem
from glmlib.rank import independent_coordinates
from glmlib.separation import refuse_if_separated
from glmlib.start import careful_start, level_start
from glmlib.threads import working_on
from glmlib.warm import is_large, warm_start

# Each solver, and what it needs at every point.
SOLVERS = {"newton": ("value", "gradient", "hessian"), "gradient": ("value", "gradient")}
MOST_PARAMETERS = 10_000  # for Newton's method; their Hessian takes 800 MB


def require_small_enough(size: int, solver: str) -> None:
    if size > MOST_PARAMETERS and solver == "newton":
        raise ValueError(
            f"This model has {size:,} parameters, and Newton's method takes at most "
            f'{MOST_PARAMETERS:,}. Pass solver="gradient", which needs no Hessian, with l2 > 0.'
        )


@np.errstate(all="ignore")  # a trial point may overflow; none is accepted
def solve(problem: Problem, solver: str = "newton") -> Fit:
    require_small_enough(problem.size, solver)
    if not problem.size:
        return Fit(np.empty(0), problem.data.row_offsets(), np.empty((0, 0)))
    with working_on(problem.data.X):
        if problem.size > MOST_PARAMETERS and problem.l2:
            return _without_hessian(problem)
        if problem.family is gaussian and problem.link == "identity" and solver == "newton":
            return _least_squares(problem)
        return (solver == "newton" and _quickly(problem)) or _carefully(problem, solver)


def _least_squares(problem: Problem) -> Fit:
    objective = Blockwise(problem, cheapest(problem), "gradient")
    start = level_start(problem)
    if factors := _trusted_factors(objective, objective.information(start)):
        steps, (R, inverse) = 2, factors
    else:
        coordinates = independent_coordinates(problem)
        objective = Blockwise(problem, Centred(problem.intercept, coordinates.centre), "gradient")
        steps, R, inverse = 5, coordinates.R, invert(coordinates.R)
    *_, gamma = islice(solvers.least_squares(objective, start, R), steps + 1)
    return _finish(objective, gamma, inverse)  # the last step moved no score beyond rounding


def _quickly(problem: Problem) -> Fit | None:
    objective, at_start = Blockwise(problem, cheapest(problem), "gradient"), None
    start = objective.coordinates_of(level_start(problem))
    if is_large(problem):
        at_start = objective.information(start)
        start = warm_start(objective, start, at_start)
    objective.wanted = SOLVERS["newton"]
    gamma, step = peak(objective, solvers.newton(objective, start), 25, at_start is not None)
    if step is None:
        return None
    information = _at_peak(objective, gamma, step)
    # A warm start can go so far that separated rows round to certainty, and leave a flat top.
    if at_start is not None and (information.diagonal() < 1e-8 * at_start.diagonal()).any():
        return None
    factors = _trusted_factors(objective, information)
    return _finish(objective, gamma + step, factors[1]) if factors else None


def _carefully(problem: Problem, solver: str) -> Fit:
    objective = Blockwise(problem, independent_coordinates(problem), *SOLVERS[solver])
    gamma = careful_start(objective)
    check_separation = cache(partial(refuse_if_separated, problem))  # solved at most once
    for attempt in range(5):
        gamma, step = _climb(objective, gamma, solver, check_separation)
        factors = None if step is None else trusted_factors(_at_peak(objective, gamma, step))
        # Separated rows can round to certainty, and leave a flat top that looks like a peak.
        if attempt == 0 and not (factors and np.abs(factors[1]).max() < 1e4):
            check_separation()
        if step is not None and factors:
            return _finish(objective, gamma + step, factors[1])
        # A few rows may hold nearly all the information. Choose coordinates that suit them.
        theta, coordinates = objective.weights_of(gamma), whitened(problem, _say(objective, gamma))
        if not (np.isfinite(coordinates.R).all() and np.diag(coordinates.R).all()):
            break
        objective = Blockwise(problem, coordinates, *SOLVERS[solver])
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
    problem.data.require_finite()
    refuse_if_separated(problem)
    coordinates = scaled(problem, problem.data.row_weights())
    objective = Blockwise(problem, coordinates, *SOLVERS["gradient"])
    start = objective.coordinates_of(level_start(problem))
    gamma, arrived = level_point(objective, solvers.adaptive_ascent(objective, start))
    if not arrived:
        raise _no_maximum(problem)
    return _finish(objective, gamma, None)


def _at_peak(objective: Blockwise, gamma: Vector, step: Vector) -> Matrix:
    """The information. Under a canonical link it is −H, which is known from one tiny step away."""
    is_canonical = objective.problem.family.is_canonical(objective.problem.link)
    return objective.information(gamma if is_canonical else gamma + step)


def _trusted_factors(objective: Blockwise, information: Matrix) -> tuple[Matrix, Matrix] | None:
    centre, width = objective.coordinates.centre, objective.problem.width
    levels = np.zeros(len(information))
    levels[width - len(centre) : width] = centre * np.sqrt(information[0, 0])  # the ones' norm
    return trusted_factors(information, levels)


def _say(objective: Blockwise, gamma: Vector) -> Vector:
    """How much information each row holds at γ."""

    def held(part: Likelihood, _: slice) -> Array:
        eta, slope, _bend = natural(part.family, part.link, part.scores(objective.padded(gamma)))
        each = part.row_information(eta, slope)
        return part.weighted(each if each.ndim == 1 else np.einsum("ijj->i", each))

    return np.concatenate(list(objective.each(held)))


def _finish(objective: Blockwise, gamma: Vector, inverse: Matrix | None) -> Fit:
    root = None if inverse is None or objective.scores.ndim == 2 else objective.weights_of(inverse)
    return Fit(objective.weights_of(gamma), objective.scores, root)


def _no_maximum(problem: Problem) -> ConvergenceError:
    return ConvergenceError(
        f"The fit found no maximum at which the {problem.link} link gives every row a valid "
        f"{problem.family.name} mean. The best fit may lie on the edge of that range, or at "
        "infinity. Try another link, or a larger l2."
    )
