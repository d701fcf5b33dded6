"""Two groups with their own variances, from the normal model itself, on dense grids."""

import numpy as np
from scipy import stats
from scipy.special import logsumexp

from tests.oracles.comparisons import comparison, miss


class TwoVariances:
    """The grand mean is integrated by hand; the scale, the share and the effect on grids."""

    def __init__(self, size1, mean1, sd1, size2, mean2, sd2, variances="averaged"):
        total, gap = size1 + size2, mean1 - mean2
        squares = (size1 - 1) * sd1**2, (size2 - 1) * sd2**2
        spread = (2 / size1 + 2 / size2) ** 0.5
        reach = 1 + 11 * spread
        log_odds, step = np.linspace(-reach, reach, 90, retstep=True)
        share = 1 / (1 + np.exp(-log_odds) * (sd1 / sd2) ** 2)
        log_prior = np.log(share * (1 - share) * step)
        if variances == "averaged":
            share, log_prior = np.r_[share, 0.5], np.r_[log_prior, 0]
        if variances == "equal":
            share, log_prior = np.array([0.5]), np.zeros(1)
        typical = (squares[0] * share + squares[1] * (1 - share)) / total
        scale = typical * np.exp(np.linspace(-7, 13, 70)[:, None] * (2 / total) ** 0.5)
        first, second = scale / share, scale / (1 - share)
        self._log_weights = log_prior - 0.5 * (
            (size1 - 1) * np.log(first) + squares[0] / first
            + (size2 - 1) * np.log(second) + squares[1] / second
        )  # fmt: skip
        self._error = np.sqrt(first / size1 + second / size2)
        self._pooled, self._gap = np.sqrt((size1 * first + size2 * second) / total), gap

    def log_likelihood(self, effect):
        z = (self._gap - effect * self._pooled) / self._error
        return logsumexp(self._log_weights - np.log(self._error) - z * z / 2)

    def log_area(self, prior, low=-np.inf, high=np.inf):
        """Of the likelihood times the prior."""
        nodes, weights = np.polynomial.legendre.leggauss(16)
        edges = np.linspace(*np.arcsinh(np.clip([low, high], -40, 40) / 0.2), 31)
        half = (edges[1] - edges[0]) / 2
        u = (edges[:-1, None] + half * (nodes + 1)).ravel()
        effects = 0.2 * np.sinh(u)
        heights = prior.logpdf(effects) + [self.log_likelihood(each) for each in effects]
        return logsumexp(heights, b=np.tile(weights, 30) * half * 0.2 * np.cosh(u))

    def log_bf01(self, prior, side="two"):
        low, high = 0 if side == "greater" else -np.inf, 0 if side == "less" else np.inf
        log_mass = np.log(prior.cdf(high) - prior.cdf(low))
        return self.log_likelihood(0) - self.log_area(prior, low, high) + log_mass

    def log_bf01_within(self, prior, low, high):
        mass = prior.cdf(high) - prior.cdf(low)
        beyond = [(-np.inf, low)] + ([(high, np.inf)] if high < 1e50 else [])
        outside = logsumexp([self.log_area(prior, *ends) for ends in beyond])
        return self.log_area(prior, low, high) - outside - np.log(mass / (1 - mass))


def _inputs(draw):
    sizes = [round(draw.size(6, 300)) for _ in range(2)]
    sds = [draw.size(0.4, 2.5) for _ in range(2)]
    error = (sds[0] ** 2 / sizes[0] + sds[1] ** 2 / sizes[1]) ** 0.5
    groups = sizes[0], draw.gauss(0, 2) * error, sds[0], sizes[1], 0.0, sds[1]
    width, centre = draw.size(0.2, 1.5), draw.choice([0, 0.35])
    word, df, prior = draw.choice(
        [
            ("cauchy", 0, stats.cauchy(centre, width)),
            ("normal", 0, stats.norm(centre, width)),
            ("t", 3, stats.t(3, centre, width)),
        ]
    )
    return (*groups, draw.choice(["averaged", "unequal"])), (width, word, centre, df), prior


@comparison("LOGBF_WELCH", 1e-6, 60, 3)
def _welch(draw):
    (groups, cells, prior), side = _inputs(draw), draw.side()
    found = draw.call("LOGBF_WELCH", *groups, side, *cells)
    return [miss(found, TwoVariances(*groups).log_bf01(prior, side))]


@comparison("LOGBF_WELCH_INTERVAL", 1e-6, 30, 2)
def _welch_interval(draw):
    groups, cells, prior = _inputs(draw)
    margins = -draw.size(0.05, 0.5), draw.choice([draw.size(0.05, 0.5), 1e50])
    found = draw.call("LOGBF_WELCH_INTERVAL", *margins, *groups, *cells)
    return [miss(found, TwoVariances(*groups).log_bf01_within(prior, *margins))]


@comparison("BF_WELCH_ESTIMATE, as a probability", 1e-6, 20, 1)
def _welch_estimate(draw):
    groups, cells, prior = _inputs(draw)
    model = TwoVariances(*groups)
    found = draw.call("BF_WELCH_ESTIMATE", *groups, "two", *cells)
    whole = model.log_area(prior)
    return [
        abs(np.exp(model.log_area(prior, high=value) - whole) - share)
        for value, share in zip(found, (0.5, 0.025, 0.975), strict=True)
    ]
