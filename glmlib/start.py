"""A first guess at γ, near the data and inside the range where the link is valid."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from glmlib.arrays import Array, Vector
from glmlib.errors import ConvergenceError
from glmlib.families import CANONICAL, Family
from glmlib.linalg import average
from glmlib.links import LINKS
from glmlib.objective import Blockwise
from glmlib.problem import Problem


@lru_cache(maxsize=64)
def score_range(family: Family, link: str) -> tuple[float, float]:
    """The scores that give a valid mean. Of the inverse link's two branches, the positive one."""
    if link == CANONICAL:
        return family.natural_range
    low = family.support.low if link == "identity" else max(family.support.low, 0)
    with np.errstate(all="ignore"):
        ends = LINKS[link].score(np.array([low, family.support.high], dtype=float))
    low, high = np.sort(np.where(np.isnan(ends), np.inf, ends))
    return low, high


def edges(problem: Problem) -> list[float]:
    """The finite ends of the range of valid scores."""
    return list(filter(math.isfinite, score_range(problem.family, problem.link)))


def typical_score(problem: Problem) -> float:
    """A scale against which a score near 0 can be said to have settled."""
    if problem.link != "identity" and not edges(problem):
        return 1.0  # a score that is a logarithm, or like one, has no units
    level = problem.y if problem.link == CANONICAL else np.abs(problem.y)
    score, offset = _score_of(problem, average(level, problem.data.weights)), problem.data.offset
    unit = float(np.nan_to_num(np.abs(score), posinf=0))
    return unit if offset is None else unit + np.abs(offset).mean()


def level_start(problem: Problem) -> Array:
    """θ with every coefficient 0, and an intercept that suits the average row."""
    data, theta = problem.data, np.zeros((problem.width, *problem.y.shape[1:]))
    if problem.intercept:
        level = _score_of(problem, average(problem.y, data.weights))
        theta[0] = level if data.offset is None else level - average(data.offset, data.weights)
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


def _score_of(problem: Problem, mean: Array) -> Array:
    return problem.family.link_called(problem.link).score(mean)


def _target_scores(problem: Problem) -> list[Array]:
    """The scores of means halfway from y to its average, and of two constant means."""
    y, weights = problem.y, problem.data.weights
    level, size = average(y, weights), average(np.abs(y), weights)
    means = (y + level) / 2, np.full(1, level), np.full(1, size)
    return [_score_of(problem, mean) for mean in means]


def _projections(objective: Blockwise) -> Iterator[Vector]:
    problem, data = objective.problem, objective.problem.data
    yield np.zeros(problem.size)
    yield objective.coordinates_of(level_start(problem))
    if problem.y.ndim == 1:
        weights, offset = data.row_weights(), data.row_offsets()
        targets = np.array([weights * (s - offset) for s in _target_scores(problem)])
        totals = objective.each(lambda part, rows: part.design.total(targets[:, rows]))
        yield from np.sum(list(totals), axis=0)


def _deepest_point(objective: Blockwise) -> Iterator[Vector]:
    """The γ that keeps the scores furthest inside their range, by a linear programme."""
    from scipy.optimize import linprog  # here, so that an ordinary fit does not wait for it

    problem = objective.problem
    Z, unit = objective.coordinates.columns(problem.data.X), typical_score(problem) or 1
    rows, limits = [], []
    for sign, end in zip((-1, 1), score_range(problem.family, problem.link), strict=True):
        if np.isfinite(end):
            rows.append(np.column_stack([sign * Z, np.ones(len(Z))]))
            limits.append(sign * (end - problem.data.row_offsets()) / unit)
    if rows:
        depth_only = -np.eye(problem.size + 1)[-1]
        bounds = [(None, None)] * problem.size + [(0, 1)]
        result = linprog(depth_only, np.vstack(rows), np.concatenate(limits), bounds=bounds)
        if result.x is not None:
            yield result.x[:-1] * unit
