"""The few matrix operations that the library needs.

LAPACK is called directly, because on a small matrix its wrappers take longer than it does.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg import blas, lapack, qr, solve_triangular

from glmlib.arrays import Array, Matrix, Vector

# Going through XᵀX loses about as many digits as this has. Beyond it, we factorise X itself.
MOST_INFLATION = 1e6


def row_blocks(rows: int, width: int, size: int = 2**16) -> list[slice]:
    """Equal slices of about `size` numbers, which by default fit in the processor's cache.

    Wide rows get more, or summing the blocks' XᵀX would cost as much as finding them.
    """
    if rows * width <= size:
        return [slice(0, rows)]
    count = math.ceil(rows / max(min(4 * width, 4096), size // width))
    return [slice(rows * j // count, rows * (j + 1) // count) for j in range(count)]


def average(rows: Array, weights: Vector | None = None) -> Array:
    """As a product, which is several times as quick as `mean` on a table of short rows."""
    if weights is None:
        return np.ones(len(rows)).dot(rows) / len(rows)
    return weights.dot(rows) / weights.sum()


def cholesky(matrix: Matrix) -> Matrix:
    """The triangle R with RᵀR = matrix, or LinAlgError unless that is positive definite."""
    R, failed = lapack.dpotrf(matrix)
    if failed or not math.isfinite(R[-1, -1]):
        raise LinAlgError("The matrix is not positive definite.")
    return R


def triangle(blocks: Iterable[Matrix]) -> Matrix:
    """The R of X = QR, so that RᵀR = XᵀX, from X's rows a block at a time."""
    R: list[Matrix] = []
    for block in blocks:
        R = [qr(np.vstack([*R, block]), mode="raw", overwrite_a=True, check_finite=False)[1]]
    return R[0]


def solve_factored(R: Matrix, right: Vector) -> Vector:
    """(RᵀR)⁻¹·right."""
    return lapack.dpotrs(R, right)[0]


def solve_positive(matrix: Matrix, right: Vector) -> Vector:
    return solve_factored(cholesky(matrix), right)


def invert(R: Matrix) -> Matrix:
    inverse, failed = lapack.dtrtri(R)
    if failed:
        raise LinAlgError("The matrix is singular.")
    return inverse


def trusted_factors(matrix: Matrix, levels: Vector | float = 0.0) -> tuple[Matrix, Matrix] | None:
    """The R of XᵀX = RᵀR and its inverse, if X's columns are clearly independent in any units.

    `levels` are the norms that centring took from the columns, which set their rounding error.
    """
    try:
        R = cholesky(matrix)
    except LinAlgError:
        return None
    inverse = invert(R)
    inflation = (matrix.diagonal() + np.square(1e-7 * levels)) * np.vecdot(inverse, inverse)
    return (R, inverse) if inflation[inflation.argmax()] < MOST_INFLATION else None


def whiten(R: Matrix, rows: Matrix) -> Matrix:
    """rows·R⁻¹, which makes the columns orthonormal if R is their triangle."""
    return solve_triangular(R, rows.T, trans="T", check_finite=False).T


def column_norms(matrix: Matrix) -> Vector:
    return np.array(list(map(blas.dnrm2, matrix.T)))  # which is safe where squares would overflow
