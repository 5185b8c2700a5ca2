"""What `fit` hands to a solver: the likelihood less its penalty, a block of rows at a time."""

from collections.abc import Collection, Iterator
from functools import reduce
from typing import Any

import numpy as np

from glmlib.arrays import Array, Matrix, Vector
from glmlib.coordinates import Centred
from glmlib.likelihood import Likelihood
from glmlib.linalg import row_blocks
from glmlib.problem import Problem


class Blockwise:
    """Each new γ costs one pass over the data, which finds all the derivatives in `orders`.

    X is never copied whole. Where there are classes, the last one's weights are held at 0.
    """

    def __init__(self, problem: Problem, coordinates: Centred, orders: Collection[int]) -> None:
        self.problem, self.coordinates, self.orders = problem, coordinates, orders
        self.blocks = row_blocks(len(problem.y), max(problem.width, problem.y[0].size ** 2))
        self.scores = np.empty(problem.y.shape, order="F")  # at the latest γ
        self._only = [self._likelihood(self.blocks[0])] if len(self.blocks) == 1 else []
        self._latest: bytes | None = None
        self._terms: dict[int, Any] = {}

    def value(self, gamma: Vector) -> float:
        return self._term(gamma, 0)

    def gradient(self, gamma: Vector) -> Vector:
        return self._term(gamma, 1)

    def hessian(self, gamma: Vector) -> Matrix:
        return self._term(gamma, 2)

    def information(self, gamma: Vector) -> Matrix:
        if self.problem.family.is_canonical(self.problem.link):
            return -self.hessian(gamma)
        return (
            reduce(np.add, (p.information(gamma) for p in self._parts())) + self._penalty_matrix()
        )

    def weights_of(self, gamma: Vector) -> Array:
        """θ for the caller's columns. Where there are classes, their weights sum to 0."""
        if self.problem.y.ndim == 1:
            return self.coordinates.weights_of(gamma)
        theta = self.coordinates.weights_of(self._padded(gamma).reshape(-1, self.problem.width).T)
        return theta - theta.mean(axis=1, keepdims=True)

    def coordinates_of(self, theta: Array) -> Vector:
        free = theta if theta.ndim == 1 else theta[:, :-1] - theta[:, -1:]
        return self.coordinates.coordinates_of(free).T.ravel()

    def scores_at(self, gamma: Vector) -> Array:
        self._term(gamma, min(self.orders))
        return self.scores

    def _term(self, gamma: Vector, order: int) -> Any:
        if gamma.tobytes() != self._latest or order not in self._terms:
            orders = sorted({order, *self.orders})
            self._terms = dict(zip(orders, self._expansion(gamma, orders), strict=True))
            self._latest = gamma.tobytes()
        return self._terms[order]

    def _expansion(self, gamma: Vector, orders: list[int]) -> list[Any]:
        terms: list[Any] = []
        padded = self._padded(gamma)
        for rows, part in zip(self.blocks, self._parts(), strict=True):
            self.scores[rows] = scores = part.scores(padded)
            more = part.expansion(scores, orders)
            terms = [a + b for a, b in zip(terms, more, strict=True)] if terms else more
        if self.problem.y.ndim == 2:
            terms = [term[(slice(len(gamma)),) * term.ndim] for term in terms]
        if self.problem.l2:
            coef = self.weights_of(gamma)[int(self.problem.intercept) :]
            pull = self.problem.l2 * self.coordinates.pull_back(coef).T.ravel()[: len(gamma)]
            penalties = [gamma @ pull / 2, pull, self._penalty_matrix() if 2 in orders else 0]
            terms = [term - penalties[order] for term, order in zip(terms, orders, strict=True)]
        return terms

    def _penalty_matrix(self) -> Matrix | float:
        problem = self.problem
        if not problem.l2:
            return 0.0
        coef = self.coordinates.weights_of(np.eye(problem.width))[int(problem.intercept) :]
        matrix = problem.l2 * self.coordinates.pull_back(coef)
        k = problem.y[0].size
        return matrix if problem.y.ndim == 1 else np.kron(np.eye(k - 1) - 1 / k, matrix)

    def _padded(self, gamma: Vector) -> Vector:
        return gamma if self.problem.y.ndim == 1 else np.append(gamma, np.zeros(self.problem.width))

    def _parts(self) -> Iterator[Likelihood]:
        return iter(self._only) if self._only else map(self._likelihood, self.blocks)

    def _likelihood(self, rows: slice) -> Likelihood:
        return self.problem.likelihood(self.coordinates.design(self.problem.data.X[rows]), rows)
