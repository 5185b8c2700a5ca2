"""Follow a solver until a Newton step would no longer move any row's score."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.linalg import LinAlgError

from glmlib.arrays import Array, Vector
from glmlib.design import Design
from glmlib.linalg import solve_positive
from glmlib.objective import Blockwise
from glmlib.start import EVERYWHERE, score_range, typical_score

# Newton's method squares its error, so the step after one this small is at rounding level.
TOLERANCE = 1e-7


def peak(
    objective: Blockwise, iterates: Iterator[Vector], limit: int, tolerance: float = TOLERANCE
) -> tuple[Vector, Vector | None]:
    """The last iterate, and the tiny step from there to the maximum, or None if there is none."""
    problem, gamma = objective.problem, np.empty(0)
    has_edges = score_range(problem.family, problem.link) != EVERYWHERE
    tolerance *= 1e-2 if has_edges else 1  # near an edge, a small change of score matters more
    with suppress(LinAlgError):
        for gamma in islice(iterates, limit):
            if not math.isfinite(objective.value(gamma)):
                break
            step = solve_positive(-objective.hessian(gamma), objective.gradient(gamma))
            if is_negligible(objective, step, tolerance):
                # A true maximum is many such steps from the edge of the link's range.
                on_edge = has_edges and not np.isfinite(objective.value(gamma + 100 * step))
                return gamma, None if on_edge else step
    return gamma, None


def level_point(objective: Blockwise, iterates: Iterator[Vector]) -> tuple[Vector, bool]:
    """Without a Hessian: the last iterate, and whether its gradient has all but vanished."""
    gamma = next(iterates)
    floor = 1e-11 * np.linalg.norm(objective.gradient(gamma))
    for following in islice(iterates, 20_000):
        if np.linalg.norm(objective.gradient(following)) <= floor:
            return following, True
        if np.array_equal(following, gamma):
            break
        gamma = following
    return gamma, False


def score_changes(objective: Blockwise, theta: Array, rows: slice) -> Array:
    """How the scores of some rows move when the caller's weights move by `theta`."""
    return Design(objective.problem.data.X[rows], objective.problem.intercept).times(theta.T).T


def is_negligible(objective: Blockwise, step: Vector, tolerance: float) -> bool:
    """Row by row, because an average would be blind to all but the furthest of outliers."""
    theta, unit = objective.weights_of(step), typical_score(objective.problem)
    for rows in objective.blocks:
        room = tolerance * unit + 1e-9 * np.abs(objective.scores[rows])
        if not (np.abs(score_changes(objective, theta, rows)) <= room).all():
            return False
    return True
