"""Find columns that repeat each other, and name them."""

import numpy as np

from glmlib.arrays import Matrix, Vector
from glmlib.coordinates import Whitened, whitened
from glmlib.errors import RankDeficientError
from glmlib.inputs import listed
from glmlib.linalg import column_norms, invert
from glmlib.problem import Problem

# A combination of columns that cancels to this fraction of their size is rounding error.
ROUNDING = 1e-13


def independent_coordinates(problem: Problem) -> Whitened:
    """Whitened coordinates, or a refusal. A penalty makes any columns independent."""
    data, n = problem.data, len(problem.y)
    data.require_finite()
    if n < problem.width and not problem.l2:
        raise RankDeficientError(
            f"{n} row(s) cannot determine {problem.width} coefficients. "
            "Drop columns, or pass l2 > 0."
        )
    weights = data.row_weights()
    coordinates = whitened(problem, weights)
    if problem.l2 or not data.X.size:
        return coordinates
    own, R = slice(int(problem.intercept), None), coordinates.R
    sizes = np.hypot(column_norms(R)[own], coordinates.centre * np.sqrt(weights.sum()))
    if culprits := [data.columns[j] for j in dependent_columns(R[own, own], sizes)]:
        raise RankDeficientError(
            f"{describe_dependence(culprits, problem.intercept)}, so many fits are equally good. "
            f"Drop {culprits[-1]}, or pass l2 > 0."
        )
    return coordinates


def dependent_columns(R: Matrix, sizes: Vector) -> list[int]:
    """The first column that earlier ones reproduce, after those that it needs; or nothing.

    `sizes` are the columns' norms before centring, which set their rounding error.
    """
    scaled = R / np.where(sizes > 0, sizes, 1)
    np.fill_diagonal(scaled, np.where(np.diag(scaled) == 0, ROUNDING**2, np.diag(scaled)))
    # Column j of the inverse is the combination of columns 0 to j that comes nearest to nothing.
    combinations = np.abs(invert(scaled))
    for j in np.flatnonzero(~(combinations.max(axis=0) < 1 / ROUNDING))[:1]:
        shares = combinations[: j + 1, j] * column_norms(scaled)[: j + 1]
        return [*np.flatnonzero(shares[:j] > max(1e-8 * shares[j], 1e3)).tolist(), int(j)]
    return []


def describe_dependence(culprits: list[str], centred: bool) -> str:
    *others, last = culprits
    if not others:
        return f"{last} is {'constant' if centred else 'zero in every row'}"
    return f"{last} can be computed from {listed(others)} by a linear formula"
