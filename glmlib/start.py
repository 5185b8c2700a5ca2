"""A first guess at γ, near the data and inside the range where the link is valid."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from glmlib.arrays import Array, Vector
from glmlib.errors import ConvergenceError
from glmlib.families import Family
from glmlib.links import LINKS
from glmlib.objective import Blockwise
from glmlib.problem import Problem


@lru_cache(maxsize=64)
def score_range(family: Family, link: str) -> tuple[float, float]:
    """The scores that give a valid mean. Of the inverse link's two branches, the positive one."""
    if link not in LINKS:
        return -np.inf, np.inf
    low = family.support.low if link == "identity" else max(family.support.low, 0)
    with np.errstate(all="ignore"):
        ends = LINKS[link].score(np.array([low, family.support.high], dtype=float))
    low, high = np.sort(np.where(np.isnan(ends), np.inf, ends))
    return low, high


def typical_score(problem: Problem) -> float:
    """A scale against which a score near 0 can be said to have settled."""
    if problem.link in ("log", "logit", "probit", "cloglog", "softmax"):
        return 1.0  # these scores have no units
    sizes = np.nan_to_num(np.abs(_target_scores(problem)[0]), posinf=0)
    return float(np.median(sizes) + np.median(np.abs(problem.data.offset)))


def level_start(problem: Problem) -> Array:
    """θ with every coefficient 0, and an intercept that suits the average row."""
    weights, theta = problem.data.weights, np.zeros((problem.width, *problem.y.shape[1:]))
    mean, offset = (weights @ a / weights.sum() for a in (problem.y, problem.data.offset))
    if problem.intercept:
        theta[0] = np.log(mean) if theta.ndim == 2 else LINKS[problem.link].score(mean) - offset
    return theta


def careful_start(objective: Blockwise) -> Vector:
    """The best valid guess of several. The objective's coordinates must be whitened."""
    for guesses in (_projections, _deepest_point):
        values = [(objective.value(guess), guess) for guess in guesses(objective)]
        if valid := [pair for pair in values if np.isfinite(pair[0])]:
            return max(valid, key=lambda pair: pair[0])[1]
    raise ConvergenceError(
        f"No coefficients give every row a valid mean under the {objective.problem.link} link. "
        "Try another link, or fit an intercept."
    )


def _target_scores(problem: Problem) -> list[Array]:
    """The scores of means halfway from y to its average, and of two constant means."""
    y, weights, score = problem.y, problem.data.weights, LINKS[problem.link].score
    average, size = (np.average(values, weights=weights) for values in (y, np.abs(y)))
    return [score(mean) for mean in ((y + average) / 2, np.full(1, average), np.full(1, size))]


def _projections(objective: Blockwise) -> Iterator[Vector]:
    problem, data = objective.problem, objective.problem.data
    yield np.zeros(problem.size)
    yield objective.coordinates_of(level_start(problem))
    if problem.link in LINKS:
        targets = np.array([data.weights * (s - data.offset) for s in _target_scores(problem)])
        columns = objective.coordinates.columns
        yield from np.sum([targets[:, b] @ columns(data.X[b]) for b in objective.blocks], axis=0)


def _deepest_point(objective: Blockwise) -> Iterator[Vector]:
    """The γ that keeps the scores furthest inside their range, by a linear programme."""
    from scipy.optimize import linprog  # here, so that an ordinary fit does not wait for it

    problem = objective.problem
    Z, unit = objective.coordinates.columns(problem.data.X), typical_score(problem) or 1
    rows, limits = [], []
    for sign, end in zip((-1, 1), score_range(problem.family, problem.link), strict=True):
        if np.isfinite(end):
            rows.append(np.column_stack([sign * Z, np.ones(len(Z))]))
            limits.append(sign * (end - problem.data.offset) / unit)
    if rows:
        depth_only = -np.eye(problem.size + 1)[-1]
        bounds = [(None, None)] * problem.size + [(0, 1)]
        result = linprog(depth_only, np.vstack(rows), np.concatenate(limits), bounds=bounds)
        if result.x is not None:
            yield result.x[:-1] * unit
