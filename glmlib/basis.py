"""New coordinates in which the columns are uncorrelated and of unit size.

A solver that works in them is blind to units, origins and correlation.
"""

import numpy as np
from scipy.linalg import solve_triangular

from glmlib.arrays import Array, Matrix, Vector
from glmlib.errors import RankDeficientError
from glmlib.inputs import listed
from glmlib.linalg import column_norms, triangle

# A combination of columns that cancels to this fraction of their size is rounding error.
ROUNDING = 1e-13


class Basis:
    """The columns [1, X − centre], and the triangle R of their QR factorisation.

    The coordinates are γ = Rθ, where θ are the weights of the centred columns.
    """

    def __init__(self, X: Matrix, weights: Vector, intercept: bool, l2: float) -> None:
        self.intercept = intercept
        self.centre = weights @ X / weights.sum() if intercept else np.zeros(X.shape[1])
        self.centred = np.column_stack([np.ones(len(X)), X - self.centre]) if intercept else X
        # ½·l2·‖coef‖² is the squared error of one made-up row for each coefficient.
        size = self.centred.shape[1]
        self.ridge = np.sqrt(l2) * np.eye(size)[int(intercept) : size if l2 else 0]
        self.stacked = np.vstack([self.centred * np.sqrt(weights)[:, None], self.ridge])
        self.R = triangle(self.stacked)

    def weights_of(self, gamma: Array) -> Array:
        """The weights of the caller's columns, intercept first, for γ or each column of γ."""
        return self.uncentre(solve_triangular(self.R, gamma, check_finite=False))

    def coordinates_of(self, theta: Array) -> Array:
        """The inverse of `weights_of`."""
        return self.R @ self._shift(theta, self.centre)

    def uncentre(self, theta: Array) -> Array:
        return self._shift(theta, -self.centre)

    def _shift(self, theta: Array, origin: Vector) -> Array:
        if not self.intercept:
            return theta
        return np.concatenate([[theta[0] + origin @ theta[1:]], theta[1:]])


def independent_basis(
    X: Matrix, weights: Vector, intercept: bool, l2: float, columns: list[str]
) -> Basis:
    """The basis, or a refusal that names the columns which repeat each other."""
    n, size = len(X), X.shape[1] + intercept
    if n < size and not l2:
        raise RankDeficientError(
            f"{n} row(s) cannot determine {size} coefficients. Drop columns, or pass l2 > 0."
        )
    basis = Basis(X, weights, intercept, l2)
    if l2:
        return basis
    own = slice(int(intercept), None)
    sizes = np.hypot(column_norms(basis.R)[own], basis.centre * np.sqrt(weights.sum()))
    if culprits := [columns[j] for j in dependent_columns(basis.R[own, own], sizes)]:
        raise RankDeficientError(
            f"{describe_dependence(culprits, intercept)}, so many fits are equally good. "
            f"Drop {culprits[-1]}, or pass l2 > 0."
        )
    return basis


def dependent_columns(R: Matrix, sizes: Vector) -> list[int]:
    """The first column that earlier ones reproduce, after those that it needs; or nothing.

    `sizes` are the columns' norms before centring, which set their rounding error.
    """
    scaled = R / np.where(sizes > 0, sizes, 1)
    np.fill_diagonal(scaled, np.where(np.diag(scaled) == 0, ROUNDING**2, np.diag(scaled)))
    # Column j of the inverse is the combination of columns 0 to j that comes nearest to nothing.
    combinations = np.abs(solve_triangular(scaled, np.eye(len(R)), check_finite=False))
    for j in np.flatnonzero(~(combinations.max(axis=0, initial=0) < 1 / ROUNDING))[:1]:
        shares = combinations[: j + 1, j] * column_norms(scaled)[: j + 1]
        return [*np.flatnonzero(shares[:j] > max(1e-8 * shares[j], 1e3)).tolist(), int(j)]
    return []


def describe_dependence(culprits: list[str], centred: bool) -> str:
    *others, last = culprits
    if not others:
        return f"{last} is {'constant' if centred else 'zero in every row'}"
    return f"{last} can be computed from {listed(others)} by a linear formula"
