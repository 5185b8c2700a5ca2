"""A density on its support, with values of its symbols at which it can be tried."""

import random
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from typing import Any

import mpmath
import sympy as sp

from glmbook.exponential.errors import NotExponentialFamilyError, UndecidedError

Values = dict[sp.Symbol, sp.Rational]


@dataclass(frozen=True)
class Density:
    """`outcomes` has several symbols only for a vector y. On a simplex, they sum to less than 1."""

    formula: sp.Expr
    outcomes: tuple[sp.Symbol, ...]
    parameters: tuple[sp.Symbol, ...]
    support: sp.Set
    on_simplex: bool = False

    @cached_property
    def symbols(self) -> list[sp.Symbol]:
        """The parameters, then the constants that have been left as letters."""
        letters = self.formula.free_symbols | self.support.free_symbols
        return [*self.parameters, *sp.ordered(letters - {*self.outcomes, *self.parameters})]

    @cached_property
    def is_discrete(self) -> bool:
        return not self.support.has(sp.Interval, sp.Reals) or self.support.has(sp.Integers)

    @cached_property
    def samples(self) -> list[Values]:
        """Values at which the density is real and not negative, all with the same constants."""
        generator = random.Random(0)
        for sign in (1, -1):
            draws = ({s: _draw(s, sign, generator) for s in self.symbols} for _ in range(150))
            if first := next(filter(self.is_valid, draws), None):
                break
        else:
            raise ValueError(
                "The density is negative or undefined somewhere on its support, at every value of "
                "the parameter that was tried. Check its formula and its support."
            )
        self._require_signs(first, sign)
        signs = (generator.choice([1, -1]) for _ in range(300))
        draws = (first | {s: _draw(s, way, generator) for s in self.parameters} for way in signs)
        return [first, *islice(filter(self.is_valid, draws), 12)]

    def points(self, values: Values, count: int = 13) -> list[tuple[sp.Rational, ...]]:
        """Outcomes from all over the support."""
        support = self.support.subs(values)
        if self.on_simplex:
            k = len(self.outcomes)
            weights = (
                [1 + (n * (j + 2) ** 2 + j) % 17 for j in range(k + 1)] for n in range(count)
            )
            return [tuple(sp.Rational(w, sum(each)) for w in each[:k]) for each in weights]
        if isinstance(support, sp.ProductSet):
            return list(islice(product(*(_spread(part, 3) for part in support.sets)), 4 * count))
        return [tuple(p) if isinstance(p, sp.Tuple) else (p,) for p in _spread(support, count)]

    def at(self, point: tuple[Any, ...], values: Values) -> Any:
        """The density, as an mpmath number at the current precision."""
        arguments = [*point, *(values[symbol] for symbol in self.symbols)]
        numbers = (a.evalf(mpmath.mp.dps) if isinstance(a, sp.Expr) else a for a in arguments)
        return self._function(*map(mpmath.mpmathify, numbers))

    def is_valid(self, values: Values) -> bool:
        try:
            heights = [mpmath.mpmathify(self.at(point, values)) for point in self.points(values)]
        except (ArithmeticError, ValueError, TypeError):
            return False
        return all(h.imag == 0 and 0 <= h.real < mpmath.inf for h in heights) and any(heights)

    def require_fixed_support(self) -> None:
        reason = (
            "In an exponential family only b(y) can rule a value out, and b may not involve the "
            "parameter."
        )
        if moving := self.support.free_symbols & set(self.parameters):
            raise NotExponentialFamilyError(
                f"The support depends on {name(next(sp.ordered(moving)))}. {reason}"
            )
        for point in self.points(self.samples[0]):
            if len({self.at(point, values) == 0 for values in self.samples}) > 1:
                raise NotExponentialFamilyError(
                    f"The support depends on the parameter: the density at {float(point[0]):g} "
                    f"is zero for some of its values and not for others. {reason}"
                )

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_function"}

    @cached_property
    def _function(self) -> Any:
        formula = self.formula.replace(sp.KroneckerDelta, indicator)
        return compiled([*self.outcomes, *self.symbols], formula)

    def _require_signs(self, values: Values, sign: int) -> None:
        for symbol in self.symbols:
            if symbol.is_nonnegative or symbol.is_nonpositive:
                continue
            nearby = -sign * (sp.S.One if symbol.is_integer else sp.Rational(1, 20))
            if not self.is_valid(values | {symbol: nearby}):
                word = "positive" if sign > 0 else "negative"
                raise ValueError(
                    f"This is a density only when {name(symbol)} is {word}. Declare that, as in "
                    f'sp.Symbol("{symbol}", {word}=True).'
                )


def compiled(symbols: Any, formula: Any) -> Any:
    """The formula as a function of mpmath numbers."""
    return sp.lambdify(symbols, formula, [{"exp": _bounded_exp}, "mpmath"], dummify=True)


def _bounded_exp(z: Any) -> Any:
    """mpmath would spend minutes on exp(exp(10⁹)), in integer arithmetic that can't be stopped."""
    if abs(z) > 1e300 and mpmath.isfinite(z):
        return mpmath.inf if mpmath.re(z) > 0 else mpmath.mpf(0)
    return mpmath.exp(z)


def indicator(y: sp.Expr, value: sp.Expr) -> sp.Expr:
    return sp.Piecewise((1, sp.Eq(y, value)), (0, True))


def name(expr: Any) -> str:
    """For a message: λ for lambda."""
    greek = {symbol: sp.Symbol(sp.pretty(symbol, use_unicode=True)) for symbol in expr.free_symbols}
    return str(expr.xreplace(greek))


def _draw(symbol: sp.Symbol, sign: int, generator: random.Random) -> sp.Rational:
    sign = 1 if symbol.is_nonnegative else -1 if symbol.is_nonpositive else sign
    if symbol.is_integer:
        return sp.Integer(sign * generator.randint(3, 15))
    low, high = generator.choice([(150, 850), (1100, 3900)])  # a probability must be below 1
    return sign * sp.Rational(generator.randint(low, high), 1009)


def _spread(support: sp.Set, count: int) -> list[Any]:
    if isinstance(support, sp.Union):
        return [point for part in support.args for point in _spread(part, count)]
    if support.is_iterable:
        return list(islice(support, count))
    if not isinstance(support, sp.Interval):
        raise UndecidedError(
            f"The support {support} is not a kind of set that can be searched. Use an Interval, "
            "a FiniteSet, a Range, or one of Naturals0, Naturals and Integers."
        )
    shares = [sp.Rational(2 * place + 1, 2 * count) + sp.Rational(1, 997) for place in range(count)]
    low, high = support.start, support.end
    if low.is_finite and high.is_finite:
        return [low + share * (high - low) for share in shares]
    if low.is_infinite and high.is_infinite:
        return [8 * share - 4 for share in shares]
    return [low + 5 * share if low.is_finite else high - 5 * share for share in shares]
