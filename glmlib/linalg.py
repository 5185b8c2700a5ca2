"""The few matrix operations that the library needs. None of them forms an inverse."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, qr, solve_triangular

from glmlib.arrays import Matrix, Vector


def solve_positive(matrix: Matrix, right: Vector) -> Vector:
    """matrix⁻¹·right, or LinAlgError unless the matrix is positive definite."""
    return cho_solve(cho_factor(matrix, check_finite=False), right, check_finite=False)


def triangle(X: Matrix) -> Matrix:
    """The R of X = QR, so that RᵀR = XᵀX."""
    return qr(X, mode="raw", check_finite=False)[1]


def whiten(R: Matrix, rows: Matrix) -> Matrix:
    """rows·R⁻¹, which makes the columns orthonormal if R is their triangle."""
    return solve_triangular(R, rows.T, trans="T", check_finite=False).T


def column_norms(matrix: Matrix) -> Vector:
    return np.hypot.reduce(matrix, axis=0, initial=0)  # squares could overflow
