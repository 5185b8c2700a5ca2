"""What `fit` hands to a solver: the likelihood less its penalty, a block of rows at a time."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from glmlib.arrays import Array, Matrix, Vector
from glmlib.coordinates import Centred
from glmlib.likelihood import Likelihood, Terms
from glmlib.problem import Problem
from glmlib.threads import each, shares


class Blockwise:
    """Each new γ costs one pass over the data, which finds all the terms that are `wanted`.

    X is never copied whole. Where there are classes, the last one's weights are held at 0.
    """

    def __init__(self, problem: Problem, coordinates: Centred, *wanted: str) -> None:
        self.problem, self.coordinates, self.wanted = problem, coordinates, wanted
        y = problem.y
        tables = 2 * y.shape[1] ** 2 if y.ndim == 2 else 0  # each row's variance is k × k
        self.blocks = shares(len(y), problem.width + tables)
        self.scores = np.empty(y.shape, order="F")  # at the latest gradient
        self._only = self._likelihood(self.blocks[0]) if len(self.blocks) == 1 else None
        self._latest: bytes | None = None
        self._terms: Terms = {}
        self._only_valued = False  # whether nothing but the value was read at the latest γ

    def value(self, gamma: Vector) -> float:
        return self._term(gamma, "value")

    def gradient(self, gamma: Vector) -> Vector:
        return self._term(gamma, "gradient")

    def hessian(self, gamma: Vector) -> Matrix:
        return self._term(gamma, "hessian")

    def information(self, gamma: Vector) -> Matrix:
        if self.problem.family.is_canonical(self.problem.link):
            return -self.hessian(gamma)
        return self._expansion(gamma, ("information",))["information"]

    def each(self, work: Callable[[Likelihood, slice], Any]) -> Iterable[Any]:
        """What `work` makes of the likelihood of each block of rows."""
        if self._only is not None:
            return [work(self._only, self.blocks[0])]
        return each(lambda rows: work(self._likelihood(rows), rows), self.blocks)

    def weights_of(self, gamma: Vector) -> Array:
        """θ for the caller's columns. Where there are classes, their weights sum to 0."""
        if self.problem.y.ndim == 1:
            return self.coordinates.weights_of(gamma)
        theta = self.coordinates.weights_of(self.padded(gamma).reshape(-1, self.problem.width).T)
        return theta - theta.mean(axis=1, keepdims=True)

    def coordinates_of(self, theta: Array) -> Vector:
        free = theta if theta.ndim == 1 else theta[:, :-1] - theta[:, -1:]
        return self.coordinates.coordinates_of(free).T.ravel()

    def padded(self, gamma: Vector) -> Vector:
        if self.problem.y.ndim == 1:
            return gamma
        return np.concatenate([gamma, np.zeros(self.problem.width)])

    def _term(self, gamma: Vector, name: str) -> Any:
        if gamma.tobytes() != self._latest or name not in self._terms:
            # If the last point was rejected on its value alone, this one may be too.
            others = () if name == "value" and self._only_valued else self.wanted
            self._terms = self._expansion(gamma, (name, *others))
            self._latest, self._only_valued = gamma.tobytes(), True
        self._only_valued &= name == "value"
        return self._terms[name]

    def _expansion(self, gamma: Vector, wanted: tuple[str, ...]) -> Terms:
        padded = self.padded(gamma)

        def expand(part: Likelihood, rows: slice) -> Terms:
            scores = part.scores(padded)
            if "gradient" in wanted:
                self.scores[rows] = scores
            return part.expansion(scores, wanted)

        terms = reduce(_added, self.each(expand))
        if padded is not gamma:
            terms = {name: term[(slice(len(gamma)),) * term.ndim] for name, term in terms.items()}
        return self._penalised(terms, gamma) if self.problem.l2 else terms

    def _penalised(self, terms: Terms, gamma: Vector) -> Terms:
        coef = self.weights_of(gamma)[int(self.problem.intercept) :]
        pull = self.problem.l2 * self.coordinates.pull_back(coef).T.ravel()[: len(gamma)]
        penalties = {"value": gamma @ pull / 2, "gradient": pull}
        if terms.keys() - penalties:
            matrix = self._penalty_matrix()
            penalties |= {"hessian": matrix, "information": -matrix}
        return {name: term - penalties[name] for name, term in terms.items()}

    def _penalty_matrix(self) -> Matrix:
        problem = self.problem
        coef = self.coordinates.weights_of(np.eye(problem.width))[int(problem.intercept) :]
        matrix = problem.l2 * self.coordinates.pull_back(coef)
        k = problem.y[0].size
        return matrix if problem.y.ndim == 1 else np.kron(np.eye(k - 1) - 1 / k, matrix)

    def _likelihood(self, rows: slice) -> Likelihood:
        return self.problem.likelihood(self.coordinates.design(self.problem.data.X[rows]), rows)


def _added(total: Terms, more: Terms) -> Terms:
    for name in total:
        total[name] += more[name]
    return total
