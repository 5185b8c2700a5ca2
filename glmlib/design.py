"""The linear layer: from weights to scores, and from sums over the rows back to the weights.

`dot` starts sooner than `@`, and always lets other threads run meanwhile.
"""

from functools import cache, reduce
from operator import iadd

import numpy as np

from glmlib.arrays import Array, Matrix, Vector
from glmlib.linalg import row_blocks


class Design:
    """The matrix X."""

    def __init__(self, X: Matrix) -> None:
        self.X = X
        self._unweighted: Matrix | None = None  # XᵀX, once it has been needed

    def times(self, theta: Array) -> Array:
        """θᵀx for each row, for θ or for each row of θ."""
        return theta.dot(self.X.T)

    def total(self, factors: Array) -> Array:
        """Σ factor·x."""
        return factors.dot(self.X)

    def outer_total(self, factors: Vector) -> Matrix:
        """Σ factor·xxᵀ."""
        X = self.X
        if X.size < 10_000 or (low := factors.min()) < 0:
            return self._completed((X.T * factors).dot(X), factors)
        if factors.max() <= low * (1 + 1e-15):  # equal but for rounding, so nothing need be copied
            if self._unweighted is None:
                self._unweighted = self._completed(_square(X.T), np.ones(len(X)))
            return low * self._unweighted
        roots = np.sqrt(factors)
        squares = (_square(X[rows].T * roots[rows]) for rows in row_blocks(*X.shape))
        return self._completed(reduce(iadd, squares), factors)

    def _completed(self, inner: Matrix, factors: Vector) -> Matrix:
        """The whole sum, given its part for the columns that are stored."""
        return inner


class WithOnes(Design):
    """Behaves as [1, X], which saves copying X to add the column."""

    def times(self, theta: Array) -> Array:
        if not np.count_nonzero(theta[..., 1:]):  # as at the start of every fit
            return theta[..., :1] + np.zeros(len(self.X))
        scores = theta[..., 1:].dot(self.X.T)
        scores += theta[..., :1]
        return scores

    def total(self, factors: Array) -> Array:
        return np.concatenate([factors.sum(-1, keepdims=True), factors.dot(self.X)], -1)

    def _completed(self, inner: Matrix, factors: Vector) -> Matrix:
        whole = np.empty((len(inner) + 1, len(inner) + 1))
        whole[1:, 1:] = inner
        whole[0] = whole[:, 0] = self.total(factors)
        return whole


class Shifted(WithOnes):
    """Behaves as [1, X − centre]. Only the squares, which would lose most digits, need the copy."""

    def __init__(self, X: Matrix, centre: Vector) -> None:
        super().__init__(X)
        self.centre, self._copy = centre, cache(lambda: WithOnes(X - centre))

    def times(self, theta: Array) -> Array:
        return super().times(theta) - theta[..., 1:].dot(self.centre)[..., None]

    def total(self, factors: Array) -> Array:
        total = super().total(factors)
        total[..., 1:] -= total[..., :1] * self.centre
        return total

    def outer_total(self, factors: Vector) -> Matrix:
        return self._copy().outer_total(factors)


def _square(A: Matrix) -> Matrix:
    """AAᵀ. NumPy does half the work when it sees a matrix times its own transpose."""
    return A.dot(A.T)
