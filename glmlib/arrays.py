"""Names for the kinds of array that the library passes around."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Vector = Array
Matrix = Array
Pointwise = Callable[[Array], Array]


def some(values: Vector | None, rows: slice | NDArray[np.intp]) -> Vector | None:
    """Some rows of the weights or the offset, which are None if the caller gave none."""
    return None if values is None else values[rows]
