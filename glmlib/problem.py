"""What is to be fitted, and the result."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glmlib.arrays import Array, Matrix
from glmlib.design import Design
from glmlib.families import Family
from glmlib.inputs import Data
from glmlib.likelihood import Likelihood


@dataclass(frozen=True)
class Problem:
    family: Family
    link: str
    data: Data
    y: Array  # as numbers; where there are classes, a column for each
    intercept: bool
    l2: float

    @cached_property
    def width(self) -> int:
        """The number of weights behind one score."""
        return self.data.X.shape[1] + self.intercept

    @cached_property
    def size(self) -> int:
        """The number of free parameters. One class's weights are redundant."""
        return self.width * (self.y.shape[1] - 1 if self.y.ndim == 2 else 1)

    def likelihood(self, X: Matrix | Design, rows: slice = slice(None)) -> Likelihood:
        weights, offset = self.data.weights[rows], self.data.offset[rows]
        return Likelihood(self.family, X, self.y[rows], self.link, weights, offset)

    def sample(self, every: int) -> "Problem":
        """A smaller problem with nearly the same answer."""
        X, weights, offset = (
            a[::every].copy() for a in (self.data.X, self.data.weights, self.data.offset)
        )
        data = replace(self.data, X=X, weights=every * weights, offset=offset)
        return replace(self, data=data, y=self.y[::every].copy(order="K"))

    def without_features(self) -> "Problem":
        """A copy that shares no memory with the caller's arrays, and is small enough to keep."""
        X, y = np.empty((len(self.y), 0)), self.y.copy()
        outcomes = self.data.numeric_y().copy() if self.family.statistic else y
        data = replace(self.data, X=X, y=outcomes, names=None)
        return replace(self, data=data, y=y)


@dataclass(frozen=True)
class Fit:
    theta: Array  # the intercept first; where there are classes, a column for each
    scores: Array
    covariance_root: Matrix | None  # C, such that CCᵀ is the covariance of θ at dispersion 1
