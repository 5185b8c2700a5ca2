"""The data sets that the book ships. README.md in this folder gives their sources and licences."""

from pathlib import Path

import pandas as pd

_FOLDER = Path(__file__).parent


def load(name: str) -> pd.DataFrame:
    names = sorted(file.stem for file in _FOLDER.glob("*.csv"))
    if name not in names:
        raise ValueError(f"There is no data set {name!r}. The choices are {', '.join(names)}.")
    return pd.read_csv(_FOLDER / f"{name}.csv")
