"""A first guess at θ, near the data and inside the range where the link is valid."""

from collections.abc import Iterator

import numpy as np

from glmlib.arrays import Array, Vector
from glmlib.errors import ConvergenceError
from glmlib.likelihood import Likelihood, Penalised
from glmlib.links import LINKS


def starting_point(objective: Penalised) -> Vector:
    """The best valid guess. The objective's columns must be orthonormal under its weights."""
    for guesses in (_projections, _deepest_point):
        values = [(objective.value(guess), guess) for guess in guesses(objective.likelihood)]
        if valid := [pair for pair in values if np.isfinite(pair[0])]:
            return max(valid, key=lambda pair: pair[0])[1]
    raise ConvergenceError(
        f"No coefficients give every row a valid mean under the {objective.likelihood.link} "
        "link. Try another link, or fit an intercept."
    )


def typical_score(likelihood: Likelihood) -> float:
    """A scale for the scores, against which a score near 0 can be said to have settled."""
    if likelihood.link not in LINKS or np.isneginf(LINKS[likelihood.link].score(np.zeros(1))):
        return 1.0  # a score that is a logarithm, or like one, has no units
    sizes = np.abs(_target_scores(likelihood)[0])
    return float(np.median(np.nan_to_num(sizes, posinf=0)) + np.median(np.abs(likelihood.offset)))


def _target_scores(likelihood: Likelihood) -> list[Array]:
    """The scores of means halfway from y to its average, and of two constant means."""
    y, weights, score = likelihood.y, likelihood.weights, LINKS[likelihood.link].score
    average, size = (np.average(values, weights=weights) for values in (y, np.abs(y)))
    return [score(mean) for mean in ((y + average) / 2, np.full(1, average), np.full(1, size))]


def _projections(likelihood: Likelihood) -> Iterator[Vector]:
    Z, weights, offset = likelihood.X, likelihood.weights, likelihood.offset
    yield np.zeros(Z.shape[1] * likelihood.y[0].size)
    if likelihood.link in LINKS:
        for target in _target_scores(likelihood):
            yield (weights * (target - offset)) @ Z


def _deepest_point(likelihood: Likelihood) -> Iterator[Vector]:
    """The θ that keeps the scores furthest inside their range, by a linear programme."""
    from scipy.optimize import linprog  # here, so that an ordinary fit does not wait for it

    Z, support, unit = likelihood.X, likelihood.family.support, typical_score(likelihood)
    ends = LINKS[likelihood.link].score(np.array([max(support.low, 0), support.high]))
    rows, limits = [], []
    for sign, end in zip((-1, 1), np.sort(ends), strict=True):
        if np.isfinite(end):
            rows.append(np.column_stack([sign * Z, np.ones(len(Z))]))
            limits.append(sign * (end - likelihood.offset) / (unit or 1))
    if rows:
        depth_only = -np.eye(Z.shape[1] + 1)[-1]
        bounds = [(None, None)] * Z.shape[1] + [(0, 1)]
        result = linprog(depth_only, np.vstack(rows), np.concatenate(limits), bounds=bounds)
        if result.x is not None:
            yield result.x[:-1] * (unit or 1)
