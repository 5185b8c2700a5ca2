"""Follow a solver until a Newton step would no longer move any row's score."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
from numpy.linalg import LinAlgError

from glmlib.arrays import Vector
from glmlib.likelihood import Likelihood
from glmlib.linalg import solve_positive
from glmlib.objective import Blockwise
from glmlib.start import edges, typical_score

# Newton's method squares its error, so the step after one this small is at rounding level.
TOLERANCE = 1e-7


def peak(
    objective: Blockwise, iterates: Iterator[Vector], limit: int, test_start: bool = True
) -> tuple[Vector, Vector | None]:
    """The last iterate, and the tiny step from there to the maximum, or None if there is none.

    The objective's scores are left at the end of that step.
    """
    gamma, values = np.empty(0), []
    with suppress(LinAlgError):
        for gamma in islice(iterates, limit):
            values.append(value := objective.value(gamma))
            if not math.isfinite(value):
                break
            # While ℓ climbs fast the test would fail, and it costs a factorisation and a pass.
            is_level = values[1:] and value - values[-2] <= 1e-7 * (abs(value) + abs(values[0]))
            if not (is_level or (test_start and len(values) == 1)):
                continue
            step = solve_positive(-objective.hessian(gamma), objective.gradient(gamma))
            if _move_scores(objective, step):
                return gamma, step
    return gamma, None


def _move_scores(objective: Blockwise, step: Vector) -> bool:
    """Carry the objective's scores along a step, and say whether every row's move was negligible.

    Row by row, because an average would be blind to all but the furthest of outliers.
    """
    problem, padded = objective.problem, objective.padded(step)
    ends = edges(problem)
    # Where there is an edge, a small change of score matters more.
    floor = TOLERANCE * typical_score(problem) / (100 if ends else 1)

    def move(part: Likelihood, rows: slice) -> bool:
        scores, change = objective.scores[rows], part.score_changes(padded)
        scores += change
        change = np.abs(change, out=change)
        # Beside an edge of the link's range, the distance to it is the scale that matters.
        if not all((change < 1e-6 * np.abs(scores - end)).all() for end in ends):
            return False
        return bool(change.max() <= floor or (change <= floor + 1e-9 * np.abs(scores)).all())

    return all(list(objective.each(move)))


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
