"""The two ways in which a sound density can fail to give a form."""


class NotExponentialFamilyError(ValueError):
    """The density has been shown not to have an exponential form."""


class UndecidedError(RuntimeError):
    """No form was found, but the density may still have one."""
