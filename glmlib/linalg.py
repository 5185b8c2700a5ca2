"""The few matrix operations that the library needs.

LAPACK is called directly, because on a small matrix its wrappers take longer than it does.
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.linalg import LinAlgError
from scipy.linalg import lapack, qr, solve_triangular

from glmlib.arrays import Matrix, Vector

# Going through XᵀX loses about as many digits as this has. Beyond it, we factorise X itself.
MOST_INFLATION = 1e6


def row_blocks(rows: int, width: int) -> list[slice]:
    """Slices that are small enough to stay in the processor's cache while we work on them."""
    step = max(2048, 2**17 // max(width, 16))
    return [slice(first, first + step) for first in range(0, rows, step)]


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


def is_well_conditioned(R: Matrix, inverse: Matrix) -> bool:
    """Whether no column is nearly a combination of the others, whatever their units."""
    return bool(((R * R).sum(axis=0) * (inverse * inverse).sum(axis=1)).max() < MOST_INFLATION)


def whiten(R: Matrix, rows: Matrix) -> Matrix:
    """rows·R⁻¹, which makes the columns orthonormal if R is their triangle."""
    return solve_triangular(R, rows.T, trans="T", check_finite=False).T


def column_norms(matrix: Matrix) -> Vector:
    return np.hypot.reduce(matrix, axis=0, initial=0)  # squares could overflow
