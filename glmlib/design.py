"""The linear layer: from weights to scores, and from sums over the rows back to the weights."""

import numpy as np

from glmlib.arrays import Array, Matrix, Vector


class Design:
    """The matrix X. With `ones`, it behaves as [1, X], which saves copying X to add the column."""

    def __init__(self, X: Matrix, ones: bool = False) -> None:
        self.X, self.ones = X, ones

    def times(self, theta: Array) -> Array:
        """θᵀx for each row, for θ or for each row of θ."""
        return theta[..., 1:] @ self.X.T + theta[..., :1] if self.ones else theta @ self.X.T

    def total(self, factors: Array) -> Array:
        """Σ factor·x."""
        total = factors @ self.X
        return np.concatenate([factors.sum(-1, keepdims=True), total], -1) if self.ones else total

    def outer_total(self, factors: Vector) -> Matrix:
        """Σ factor·xxᵀ. NumPy does half the work when it sees a matrix times its own transpose."""
        X = self.X
        if factors[0] == factors[-1] and (factors == factors[0]).all():
            inner = factors[0] * (X.T @ X)
        elif X.shape[1] > 32 and factors.min() >= 0:
            scaled = np.einsum("ij,i->ij", X, np.sqrt(factors))
            inner = scaled.T @ scaled
        else:  # einsum is quicker than * at scaling short rows
            inner = (np.einsum("ij,i->ij", X, factors).T if self.ones else X.T * factors) @ X
        if not self.ones:
            return inner
        whole = np.empty((len(inner) + 1, len(inner) + 1))
        whole[1:, 1:] = inner
        whole[0] = whole[:, 0] = self.total(factors)
        return whole
