"""Time what a user waits for besides a plain `fit`. See docs/speed.md for the method."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import glum
import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn import discriminant_analysis as analysis
from sklearn import linear_model as linear
from timing import best_time, dataset

import glmlib
from glmlib import GDA, GLM, SoftmaxRegression, solvers
from glmlib.families import bernoulli

Run = Callable[[], Any]


def contests(n: int, d: int) -> Iterator[tuple[str, Run, list[Run]]]:
    """A task, glmlib's way of doing it, and the peers' ways."""
    (X, y), (X5, y5) = dataset("logistic", n, d), dataset("softmax", n, d)
    Z, weights = sm.add_constant(X), np.random.default_rng(0).uniform(1, 2, n)
    frame = pd.DataFrame(X).add_prefix("x")

    def theirs(C: float = np.inf) -> Any:
        return linear.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-6)

    def glums(l2: float = 0) -> Any:
        return glum.GeneralizedLinearRegressor(family="binomial", alpha=l2 / n, gradient_tol=1e-6)

    ours, peer = GLM("bernoulli").fit(X, y), theirs().fit(X, y)
    yield (
        "`predict`",
        partial(ours.predict, X),
        [
            partial(peer.predict_proba, X),
            partial(glums().fit(X, y).predict, X),
            partial(sm.Logit(y, Z).fit(disp=0).predict, Z),
        ],
    )
    for name, mine, other in [
        ("softmax", SoftmaxRegression(), theirs()),
        ("LDA", GDA(), analysis.LinearDiscriminantAnalysis(solver="lsqr")),
        ("QDA", GDA(False), analysis.QuadraticDiscriminantAnalysis()),
    ]:
        ours_run, theirs_run = (partial(m.fit(X5, y5).predict_proba, X5) for m in (mine, other))
        yield f"`predict_proba`, {name}", ours_run, [theirs_run]
    yield (
        "`fit` and `summary`",
        lambda: str(GLM("bernoulli").fit(X, y).summary()),
        [lambda: str(sm.Logit(y, Z).fit(disp=0).summary())],
    )
    for name, data, options, l2 in [
        ("a data frame", frame, {}, 0),
        ("weights", X, {"sample_weight": weights}, 0),
        ("`l2`", X, {}, 1),
    ]:
        models = GLM("bernoulli", l2=l2), theirs(1 if l2 else np.inf), glums(l2)
        mine, *others = (partial(model.fit, data, y, **options) for model in models)
        yield f"`fit` with {name}", mine, others
    yield (
        "`fit` with the probit link",
        partial(GLM("bernoulli", "probit").fit, X, y),
        [lambda: sm.Probit(y, Z).fit(disp=0)],
    )


def passes(n: int) -> dict[str, Run]:
    """One query, or one pass over the rows."""
    X, y = dataset("logistic", n, 5)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    likelihood, start = glmlib.Likelihood(bernoulli, X, y), np.zeros(5)
    local = glmlib.LocallyWeightedRegression(1.0).fit(X, y)
    return {
        "locally weighted regression": partial(local.predict, X[:1]),
        "perceptron": lambda: solvers.path(solvers.perceptron(X, y, start), 1),
        "batch ascent": lambda: solvers.path(solvers.gradient_ascent(likelihood, start, 1e-5), 1),
        "stochastic ascent": lambda: list(
            islice(solvers.stochastic_ascent(likelihood, start, 0.01), n)
        ),
    }


def main() -> None:
    print(
        "| Task | Size | glmlib, ms | Fastest peer, ms | Ratio |\n| --- | --- | --: | --: | --: |"
    )

    def report(task: str, size: str, mine: Run, others: list[Run]) -> None:
        ours, theirs = best_time(mine, 0.1), min(best_time(other, 0.1) for other in others)
        print(
            f"| {task} | {size} | {1e3 * ours:,.3f} | {1e3 * theirs:,.3f} | {theirs / ours:.1f} |"
        )

    for n, d in [(300, 8), (200_000, 30)]:
        for task, mine, others in contests(n, d):
            report(task, f"{n:,} × {d}", mine, others)
    imports = [f"import {name}" for name in ("glmlib", "sklearn.linear_model")]
    mine, other = (partial(subprocess.check_call, [sys.executable, "-c", code]) for code in imports)
    report("`import`", "", mine, [other])

    print("\n| One query or pass | 10,000 rows, ms | 100,000 rows, ms |\n| --- | --: | --: |")
    small, large = passes(10_000), passes(100_000)
    for name in small:
        times = (f"{1e3 * best_time(runs[name], 0.1):,.2f}" for runs in (small, large))
        print(f"| {name} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
