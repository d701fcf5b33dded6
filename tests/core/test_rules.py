"""The fixed rules must notice when they are wrong."""

import numpy as np
import pytest
from scipy import integrate, special, stats

import regbayes
from regbayes.likelihoods import Binomial
from regbayes.likelihoods.logit_normal import Shifted, log_mean_likelihood
from regbayes.numerics.arrays import floats
from regbayes.numerics.rules import from_thirds, trapezoid_total, with_wave
from tests.oracles import models, precise


def test_two_hermite_rules_with_the_same_error_are_not_believed():
    # Here the rules of 5 and of 8 nodes are both 1.42e-6 too low.
    centre, sd, data = -0.8759118004221838, 1.1812162478031545, Binomial(floats(3), floats(5))
    rate = float(data.summit().real)

    def joint(z):
        chance = special.expit(special.logit(rate) + centre + sd * z)
        return stats.norm.pdf(z) * stats.binom.pmf(3, 5, chance) / stats.binom.pmf(3, 5, rate)

    factor = Shifted(data.kernel(data.summit()), floats(centre))
    expected = np.log(integrate.quad(joint, -12, 12, epsabs=1e-13)[0])
    assert log_mean_likelihood(floats(0), floats(sd), factor) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("offset", [0, 0.13, 0.25])
def test_a_trapezoid_rule_refuses_a_peak_that_it_does_not_resolve(offset):
    nodes = np.arange(-30, 30, 0.5)
    values = stats.norm.pdf(nodes[:, None], offset, [2, 0.3])
    sums = with_wave(np.full(len(nodes), 0.5)) @ values
    wide, narrow = trapezoid_total(sums, 1e-4)
    assert wide == pytest.approx(1, abs=1e-13)
    assert np.isnan(narrow)
    assert np.isnan(trapezoid_total(sums, 1e-4, left_out=2)).all()
    thirds = np.array([0.5 * values[start::3].sum(axis=0) for start in range(3)])
    assert from_thirds(thirds) == pytest.approx(sums)


@pytest.mark.parametrize("side", ["two", "greater"])
@pytest.mark.parametrize(("t", "size", "decades"), [(2.3, 30, 2), (-9, 4, 6), (40, 1e6, 40)])
def test_priors_that_share_a_grid_each_get_their_own_factor(t, size, decades, side):
    widths = np.logspace(-decades / 2 - 1, decades / 2 - 1, 9)
    found = regbayes.bayes_factor_t(t, size, side=side, width=widths).log_bf01
    for at in (0, 4, 8):
        integrals = models.t_integrals(t, size, 0, widths[at], "cauchy", 0, 0)
        expected = precise.against(*integrals, 0, 0, side, models.LINE)
        assert found[at] == pytest.approx(expected, rel=1e-9, abs=1e-9)
