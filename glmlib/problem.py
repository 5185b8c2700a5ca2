"""What is to be fitted, and the result."""

from dataclasses import dataclass

import numpy as np

from glmlib.arrays import Array, Matrix, some
from glmlib.design import Design
from glmlib.families import Family
from glmlib.inputs import Data
from glmlib.likelihood import Likelihood


@dataclass
class Problem:
    family: Family
    link: str
    data: Data
    y: Array  # as numbers; where there are classes, a column for each
    intercept: bool
    l2: float

    def __post_init__(self) -> None:
        self.width = self.data.X.shape[1] + self.intercept  # the weights behind one score
        # The number of free parameters. One class's weights are redundant.
        self.size = self.width * (self.y.shape[1] - 1 if self.y.ndim == 2 else 1)

    def likelihood(self, X: Design, rows: slice) -> Likelihood:
        weights, offset = some(self.data.weights, rows), some(self.data.offset, rows)
        return Likelihood(self.family, X, self.y[rows], self.link, weights, offset)

    def without_features(self) -> "Problem":
        """A copy that shares no memory with the caller's arrays, and is small enough to keep."""
        old, X, y = self.data, np.empty((len(self.y), 0)), self.y.copy()
        outcomes = old.numeric_y().copy() if self.family.statistic else y
        data = Data(X, outcomes, old.weights, old.offset, None, old.rows, old.length)
        return Problem(self.family, self.link, data, y, self.intercept, self.l2)


@dataclass
class Fit:
    theta: Array  # the intercept first; where there are classes, a column for each
    scores: Array
    covariance_root: Matrix | None  # C, such that CCᵀ is the covariance of θ at dispersion 1
