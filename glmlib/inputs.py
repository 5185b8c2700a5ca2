"""Turn what the caller passed into checked float64 arrays, or say what is wrong with it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from glmlib.arrays import Array, Matrix, Vector, sample_of, some
from glmlib.errors import InvalidDataError

Rows = NDArray[np.intp] | range
Codes = NDArray[np.integer[Any]]


@dataclass
class Data:
    """The rows of positive weight. Only X and y may share memory with the caller's arrays."""

    X: Matrix
    y: NDArray[Any]
    weights: Vector | None
    offset: Vector | None
    names: list[Any] | None  # a data frame's column names
    rows: Rows  # where each row stood in the caller's arrays
    length: int  # of the caller's arrays

    @property
    def columns(self) -> list[str]:
        """How messages refer to the columns."""
        return _column_labels(self.names, self.X.shape[1])

    def require_finite(self) -> None:
        _finite(self.X, self.columns, self.rows)

    def row_weights(self) -> Vector:
        return np.ones(len(self.X)) if self.weights is None else self.weights

    def row_offsets(self) -> Vector:
        return np.zeros(len(self.X)) if self.offset is None else self.offset

    def numeric_y(self) -> Vector:
        return _finite(_numbers(self.y, "y", self.rows), ["y"], self.rows)

    def classes(self) -> tuple[NDArray[Any], Codes]:
        """The labels in sort order, and each row's place among them."""
        y = self.y
        if y.dtype == object:
            return self._object_classes()
        y = self.numeric_y().astype(y.dtype, copy=False) if y.dtype.kind == "f" else y
        for classes in _likely_classes(y):
            if len(classes) > 16:
                break
            matches = (y == classes[:, None]).view(np.uint8)
            if np.count_nonzero(matches) != len(y):
                continue
            if len(classes) == 2:
                return classes, matches[1]
            return classes, np.einsum("k,kn", np.arange(len(classes), dtype=np.uint8), matches)
        return np.unique(y, return_inverse=True)

    def _object_classes(self) -> tuple[NDArray[Any], Codes]:
        labels = set(self.y)
        if any(map(_is_missing, labels)):
            row = next(row for row, y in zip(self.rows, self.y, strict=True) if _is_missing(y))
            raise InvalidDataError(f"y is missing in row {row}. Drop that row.")
        try:
            places = {label: place for place, label in enumerate(sorted(labels))}
        except TypeError:
            raise InvalidDataError("y mixes text and numbers. Use one kind of label.") from None
        return np.array(list(places)), np.fromiter(map(places.get, self.y), np.intp, len(self.y))


def training_data(X: Any, y: Any, weights: Any = None, offset: Any = None) -> Data:
    """X may still hold NaN. That spoils any fit, so `require_finite` can wait until one fails."""
    names, table = column_names(X), _table(X)
    n = len(table)
    if not n:
        raise InvalidDataError("X has no rows, so there is nothing to fit. Pass at least one row.")
    y, rows = _one_per_row(y, "y", n), cast(Rows, range(n))
    offset = None if offset is None else _one_per_row(offset, "offset", n)
    weights = None if weights is None else _row_weights(weights, n)
    if weights is not None and not weights.all():
        rows = np.flatnonzero(weights)
        table, y, weights, offset = table[rows], y[rows], weights[rows], some(offset, rows)
    if offset is not None:
        offset = _finite(_numbers(offset, "offset", rows), ["offset"], rows).copy()
    return Data(_features(table, names, rows), y, weights, offset, names, rows, n)


def _row_weights(values: Any, n: int) -> Vector:
    weights = numbers_per_row(values, "sample_weight", n).copy()
    if (weights < 0).any():
        row = np.argmax(weights < 0)
        raise InvalidDataError(
            f"sample_weight is {weights[row]:g} in row {row}. Weights must be 0 or more."
        )
    if not weights.any():
        raise InvalidDataError("Every sample_weight is 0. Give at least one row some weight.")
    return weights


def new_rows(X: Any, names: list[Any] | None, width: int, check: bool = True) -> Matrix:
    """X for prediction, in the fit's order of columns. Without `check`, it may hold NaN."""
    given, table = column_names(X), _table(X)
    if names is not None and given is not None and given != names:
        missing = [f'"{name}" is missing' for name in names if name not in given]
        extra = [f'"{name}" is new' for name in given if name not in names]
        if missing or extra:
            raise InvalidDataError(
                f"X has other columns than the model was fitted to: {listed(missing + extra)}. "
                "Pass the same columns, in any order."
            )
        table = table[:, [given.index(name) for name in names]]
    if table.shape[1] != width:
        raise InvalidDataError(
            f"X has {table.shape[1]} column(s), but the model was fitted to {width}. "
            "Pass the same columns; a single row goes in double brackets, as [[1, 2]]."
        )
    if table.dtype != float:
        table = _features(table, names, range(len(table)))
    return _finite(table, _column_labels(names, width), range(len(table))) if check else table


def numbers_per_row(values: Any, name: str, n: int) -> Vector:
    return _finite(_numbers(_one_per_row(values, name, n), name, range(n)), [name], range(n))


def column_names(X: Any) -> list[Any] | None:
    if not hasattr(X, "columns"):
        return None
    names = list(X.columns)
    for name, count in Counter(names).items():
        if count > 1:
            raise InvalidDataError(f'X has {count} columns called "{name}". Rename or drop one.')
    return names


def listed(items: Iterable[str], most: int = 8) -> str:
    """Join as in a sentence: "a, b and c"."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def shown(label: Any) -> str:
    if isinstance(label, str):
        return f'"{label}"'
    return f"{label:g}" if isinstance(label, float) else str(label)


def _likely_classes(y: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Sorting every label is slow. The two extremes are often all there is, or else a sample."""
    if y.dtype.kind in "biuf":
        yield np.array([y[y.argmin()], y[y.argmax()]])
    yield np.unique(sample_of(y, 1000))
    yield np.unique(y)


def _column_labels(names: list[Any] | None, width: int) -> list[str]:
    return [f"column {j}" for j in range(width)] if names is None else [f'"{n}"' for n in names]


def _array(values: Any, name: str) -> NDArray[Any]:
    if type(values) is np.ndarray:
        return values
    if hasattr(values, "toarray"):
        raise InvalidDataError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    if np.ma.is_masked(values):
        row = np.argwhere(values.mask)[0, 0]
        raise InvalidDataError(f"{name} is masked in row {row}. Drop that row or fill it in.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InvalidDataError(f"The rows of {name} differ in length. Fill them out.") from None
    # NumPy turns every entry of a list into text if one is text, which would hide the culprit.
    if array.dtype.kind == "U" and not isinstance(values, np.ndarray):
        entries = np.asarray(values, dtype=object)
        return array if all(isinstance(entry, str) for entry in entries.flat) else entries
    return array


def _table(X: Any) -> NDArray[Any]:
    if hasattr(X, "columns") and len(set(X.dtypes)) > 1:  # converted whole, it would be objects
        rows, names = range(len(X)), list(X.columns)
        return np.array([_numbers(np.asarray(X[name]), f'"{name}"', rows) for name in names]).T
    table = _array(X, "X")
    if table.ndim not in (1, 2):
        raise InvalidDataError(f"X has shape {table.shape}. Pass a table of rows and columns.")
    return table[:, None] if table.ndim == 1 else table


def _one_per_row(values: Any, name: str, n: int) -> NDArray[Any]:
    array = _array(values, name)
    if array.shape not in ((n,), (n, 1)):
        raise InvalidDataError(
            f"X has {n} rows, but {name} has shape {array.shape}. Pass one value for each row."
        )
    return array.reshape(n)


def _features(table: NDArray[Any], names: list[Any] | None, rows: Rows) -> Matrix:
    if table.dtype.kind in "biuf":
        return table.astype(float, copy=False)
    labels = _column_labels(names, table.shape[1])
    columns = [_numbers(c, label, rows) for c, label in zip(table.T, labels, strict=True)]
    return np.array(columns).reshape(table.shape[::-1]).T


def _numbers(column: NDArray[Any], name: str, rows: Rows) -> Vector:
    if column.dtype.kind in "biuf":
        return column.astype(float, copy=False)
    if column.dtype == object and set(map(type, column)) <= {bool, int, float}:
        return column.astype(float)
    numbers = np.empty(len(column))
    for place, entry in enumerate(column):
        is_number = hasattr(entry, "__float__") and not isinstance(entry, _NOT_REAL_NUMBERS)
        if not is_number and not _is_missing(entry):
            raise InvalidDataError(
                f"{name} holds {str(entry)!r} in row {rows[place]}, which is not a real number. "
                "Convert it to numbers, or to a column of 0s and 1s for each category."
            )
        numbers[place] = float(entry) if is_number else np.nan
    return numbers


_NOT_REAL_NUMBERS = (str, bytes, np.complexfloating, np.datetime64, np.timedelta64)


def _is_missing(entry: Any) -> bool:
    """Whether the entry is None, pandas' NA, or NaN (which differs from itself)."""
    return entry is None or type(entry).__name__ == "NAType" or bool(entry != entry)


def _finite(values: Array, names: list[str], rows: Rows) -> Array:
    finite = np.isfinite(values)
    if np.count_nonzero(finite) < finite.size:
        row, column = np.argwhere(~finite.reshape(len(values), -1))[0]
        value = values.reshape(len(values), -1)[row, column]
        raise InvalidDataError(
            f"{names[column]} is {'missing (NaN)' if np.isnan(value) else 'infinite'} "
            f"in row {rows[row]}. Drop that row or fill it in."
        )
    return values
