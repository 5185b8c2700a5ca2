"""How the book shows its mathematics. Figures, tables and data are in their own modules."""

from glmbook.derivation import define, definitions, derive
from glmbook.proof.equality import DerivationError, FalseStepError, UnprovedStepError
from glmbook.proof.values import evaluate

__all__ = [
    "DerivationError",
    "FalseStepError",
    "UnprovedStepError",
    "define",
    "definitions",
    "derive",
    "evaluate",
]
