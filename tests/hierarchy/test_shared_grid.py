"""The matrix product that averages many groups' likelihoods, against plain quadrature."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from regbayes.hierarchy import shared_grid
from regbayes.hierarchy.counts import Groups

HITS = np.array([0.0, 0, 1, 2, 2, 7, 25, 40, 60])
TRIALS = np.array([9.0, 1447, 4, 3, 90_000, 20, 160_000, 80, 60])


def log_average(hits, trials, rate, mu, tau):
    def log_f(x):
        log_likelihood = hits * special.log_expit(x) + (trials - hits) * special.log_expit(-x)
        return log_likelihood + stats.norm.logpdf(x, mu, tau)

    x = np.linspace(min(mu, -12) - 10 * tau, max(mu, 6) + 10 * tau, 200_001)
    logs = log_f(x)
    area = integrate.simpson(np.exp(logs - logs.max()), x=x)
    return logs.max() + np.log(area) - hits * np.log(rate) - (trials - hits) * np.log1p(-rate)


@pytest.mark.parametrize(("least_tau", "least_share"), [(0.2, 0.5), (1.0, 1), (20.0, 1)])
def test_every_pair_is_right_whether_or_not_the_grid_resolves_it(
    monkeypatch, least_tau, least_share
):
    groups, generator = Groups(HITS, TRIALS, 0.5), np.random.default_rng(0)
    mu, tau = generator.uniform(-8, 3, 60), least_tau * generator.uniform(1, 4, 60)
    # Repeats make the table large enough for a grid to pay.
    columns, alone = np.tile(np.arange(len(HITS)), 4), [0]
    by_itself = shared_grid.log_mean_likelihood

    def counted(mean, sd, factor):
        alone.append(len(sd))
        return by_itself(mean, sd, factor)

    monkeypatch.setattr(shared_grid, "log_mean_likelihood", counted)
    with np.errstate(all="ignore"):
        found = shared_grid.log_averages(groups.kernel[columns], groups.effects[columns], mu, tau)
    assert 1 - sum(alone) / found.size >= least_share
    for row in (tau.argmin(), tau.argmax(), mu.argmin(), mu.argmax()):
        for hits, trials, column in zip(HITS, TRIALS, groups.index, strict=True):
            expected = log_average(hits, trials, groups.kernel.rate[column], mu[row], tau[row])
            assert found[row, column] == pytest.approx(expected, abs=1e-8)
