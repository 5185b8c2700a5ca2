"""Straight from the score s to η, η'(s) and η''(s), without passing through the mean.

Far out in a tail a probability rounds to 0 or 1, and η could not be recovered from it.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import erfcx, expit, exprel, log_expit, log_ndtr

from glmlib.arrays import Array
from glmlib.special import sigmoid_slope

Natural = tuple[Array, Array | float, Array | float]
Shortcut = Callable[[Array], Natural]


def canonical(s: Array) -> Natural:
    return s, 1.0, 0.0


def probit_log_odds(s: Array) -> Natural:
    # The normal density over its left tail and over its right tail.
    left, right = (np.sqrt(2 / np.pi) / erfcx(z / np.sqrt(2)) for z in (-s, s))
    return log_ndtr(s) - log_ndtr(-s), left + right, right * (right - s) - left * (left + s)


def cloglog_log_odds(s: Array) -> Natural:
    s = np.minimum(s, 700)  # exp(s) is about to overflow, and 1 − μ is already below 10^(−10^300)
    rate = np.exp(s)
    slope = 1 / exprel(-rate)
    return rate + (s - np.log(slope)), slope, slope * (1 - 1 / exprel(rate))


def log_link_log_odds(s: Array) -> Natural:
    complement = -np.expm1(s)
    return s - np.log(complement), 1 / complement, np.exp(s) / complement**2


def log_probability(log_odds: Array) -> Natural:
    return log_expit(log_odds), expit(-log_odds), -sigmoid_slope(log_odds)


def minus_reciprocal(log_mean: Array) -> Natural:
    reciprocal = np.exp(-log_mean)
    return -reciprocal, reciprocal, -reciprocal
