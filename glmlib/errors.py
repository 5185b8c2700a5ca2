"""The four ways in which a fit can be refused."""


class InvalidDataError(ValueError):
    """The data are not something that the model can describe."""


class RankDeficientError(ValueError):
    """Some columns carry the same information, so many fits are equally good."""


class NoMLEError(ValueError):
    """The likelihood rises for ever in some direction, so no fit is the best."""


class ConvergenceError(RuntimeError):
    """The solver did not reach a maximum."""
