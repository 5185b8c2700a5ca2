"""Names for the kinds of array that the library passes around."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Vector = Array
Matrix = Array
Pointwise = Callable[[Array], Array]
