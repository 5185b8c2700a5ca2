"""Links: how the mean μ of y is tied to the score s = θᵀx."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import logit, ndtr, ndtri

from glmlib.arrays import Array, Pointwise
from glmlib.special import sigmoid, sigmoid_slope


@dataclass(frozen=True)
class Link:
    """A link function, with its inverse (the response function) and two derivatives of that."""

    name: str
    score: Pointwise = field(repr=False)  # s(μ), the link itself
    response: Pointwise = field(repr=False)  # μ(s)
    slope: Pointwise = field(repr=False)  # μ'(s)
    curvature: Pointwise = field(repr=False)  # μ''(s)
    lowest_score: float = field(default=-np.inf, repr=False)


def _normal_density(s: Array) -> Array:
    return np.exp(-(s**2) / 2) / np.sqrt(2 * np.pi)


_ALL = (
    Link(
        "identity",
        score=lambda mean: mean,
        response=lambda s: s,
        slope=np.ones_like,
        curvature=np.zeros_like,
    ),
    Link("log", score=np.log, response=np.exp, slope=np.exp, curvature=np.exp),
    Link(
        "logit",
        score=logit,
        response=sigmoid,
        slope=sigmoid_slope,
        curvature=lambda s: -sigmoid_slope(s) * np.tanh(s / 2),
    ),
    Link(
        "probit",
        score=ndtri,
        response=ndtr,
        slope=_normal_density,
        curvature=lambda s: -s * _normal_density(s),
    ),
    Link(
        "cloglog",
        score=lambda mean: np.log(-np.log1p(-mean)),
        response=lambda s: -np.expm1(-np.exp(s)),
        slope=lambda s: np.exp(s - np.exp(s)),
        curvature=lambda s: -np.expm1(s) * np.exp(s - np.exp(s)),
    ),
    Link(
        "inverse",
        score=lambda mean: 1 / mean,
        response=lambda s: 1 / s,
        slope=lambda s: -1 / s**2,
        curvature=lambda s: 2 / s**3,
    ),
    Link(
        "inverse_squared",
        score=lambda mean: 1 / mean**2,
        response=lambda s: s**-0.5,
        slope=lambda s: -0.5 * s**-1.5,
        curvature=lambda s: 0.75 * s**-2.5,
        lowest_score=0,
    ),
    Link(
        "sqrt",
        score=np.sqrt,
        response=np.square,
        slope=lambda s: 2 * s,
        curvature=lambda s: np.full_like(s, 2),
        lowest_score=0,
    ),
)
LINKS = {link.name: link for link in _ALL}
