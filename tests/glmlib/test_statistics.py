import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from glmlib import GLM, likelihood_ratio_test

x, other = np.arange(8.0), np.array([1.0, 0.2, -0.5, 0.7, -1.3, 0.4, 0.9, -0.6])
y, weights = np.array([1, 3, 2, 6, 4, 9, 7, 15]), np.array([1, 2, 1, 3, 1, 1, 2, 1])
both = np.c_[x, other]


def test_residuals():
    model = GLM("gamma", "log").fit(x, y, weights)
    mean = model.predict(x)
    assert_allclose(model.residuals("response"), y - mean)
    assert_allclose(model.residuals("pearson"), np.sqrt(weights) * (y - mean) / mean)
    deviances = 2 * weights * (y / mean - 1 - np.log(y / mean))
    assert_allclose(model.residuals(), np.sign(y - mean) * np.sqrt(deviances))
    assert model.dispersion_ == pytest.approx(np.sum(weights * (y / mean - 1) ** 2) / 6)
    with pytest.raises(ValueError, match="no kind of residual 'working'"):
        model.residuals("working")


def test_the_summary_of_least_squares_uses_t():
    summary, line = GLM().fit(x, y).summary(level=0.9), stats.linregress(x, y)
    assert summary.p_value[1] == pytest.approx(line.pvalue)
    interval = stats.t(6, line.slope, line.stderr).interval(0.9)
    assert_allclose([summary.lower[1], summary.upper[1]], interval)
    assert summary.headings == ["term", "coef", "std err", "t", "p", "5%", "95%"]
    assert summary.names == ["intercept", "column 0"]


def test_the_summary_as_text():
    model = GLM("poisson").fit(pd.DataFrame({"treated": [0, 0, 1, 1]}), [1, 3, 6, 10])
    # By hand: log 2 ± 1/√4, and log 4 ± √(1/4 + 1/16).
    assert str(model.summary()).splitlines() == [
        "GLM: poisson family, log link, 4 rows",
        "-" * 55,
        "term         coef  std err     z      p     2.5%  97.5%",
        "-" * 55,
        "intercept  0.6931      0.5  1.39   0.17  -0.2868  1.673",
        "treated     1.386    0.559  2.48  0.013   0.2906  2.482",
        "-" * 55,
        f"Deviance {model.deviance_:.6g} on 2 degrees of freedom; "
        f"null deviance {model.null_deviance_:.6g}.",
        f"Log-likelihood {model.loglik_:.6g}; AIC {4 - 2 * model.loglik_:.6g}; dispersion 1.",
    ]
    assert '<th scope="col">std err</th>' in model.summary()._repr_html_()
    assert "treated</th><td>1.386</td><td>0.559</td>" in model.summary()._repr_html_()


def test_column_names_stay_text():
    summary = GLM().fit(pd.DataFrame({"<b>$x$</b>": x, "a\n\x1b[2J": other}), y).summary()
    assert "&lt;b&gt;<span>$</span>x<span>$</span>" in summary._repr_html_()
    assert r"a\n\x1b[2J" in str(summary)


def test_a_penalised_fit_has_no_tests():
    summary = GLM(l2=1).fit(x, y).summary()
    assert np.isnan([summary.statistic, summary.p_value, summary.lower, summary.upper]).all()
    assert "l2 = 1" in str(summary)


def test_perfect_fits():
    assert np.isnan(GLM().fit([0, 1], [1, 3]).stderr_).all()
    assert GLM().fit([0, 1, 2], [5, 5, 5]).loglik_ == np.inf
    assert GLM("poisson").fit([0, 1], [2, 5]).deviance_ == pytest.approx(0, abs=1e-12)
    assert np.isnan(GLM("gamma", fit_intercept=False).fit(x + 1, y).null_deviance_)


@pytest.mark.parametrize("link", ["log", "sqrt"])
def test_the_likelihood_ratio(link):
    small, large = (GLM("poisson", link).fit(X, y, weights) for X in (x + other, both))
    test = likelihood_ratio_test(small, large)
    assert test.statistic == pytest.approx(2 * (large.loglik_ - small.loglik_))
    assert (test.degrees_of_freedom, test.p_value) == (1, stats.chi2(1).sf(test.statistic))


def test_the_likelihood_ratio_allows_for_the_dispersion():
    large = GLM().fit(both, y)
    test = likelihood_ratio_test(GLM().fit(x, y), large)
    assert test.statistic == pytest.approx(large.summary().statistic[2] ** 2)


@pytest.mark.parametrize(
    ("first", "message"),
    [
        (GLM("poisson").fit(x**2, y), "not nested"),
        (GLM("poisson").fit(x, y, offset=other**2), "not nested"),
        (GLM("poisson").fit(both, y), "more coefficients"),
        (GLM("poisson").fit(x, y + 1), "different y"),
        (GLM("poisson").fit(x, y, weights), "different y or weights"),
        (GLM("poisson", "sqrt").fit(x, y), "family or link"),
        (GLM("gamma", "log").fit(x, y), "family or link"),
        (GLM("poisson", l2=1).fit(x, y), "penalised"),
    ],
)
def test_models_that_cannot_be_compared(first, message):
    with pytest.raises(ValueError, match=message):
        likelihood_ratio_test(first, GLM("poisson").fit(both, y))
