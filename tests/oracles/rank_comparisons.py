"""Seeded comparisons for ranks, matrices, rates in time, change, cells and subgroups."""

import math
from itertools import combinations

import numpy as np
from gmpy2 import const_pi, exp, log, mpfr, sin, sqrt
from scipy import special, stats

import regbayes
from regbayes_xl.formulas import FORMULAS
from tests.oracles import models, precise, ranks
from tests.oracles.comparisons import comparison, miss
from tests.oracles.grids import _gauss
from tests.oracles.model_comparisons import _level, _quantile_errors, _share_below
from tests.oracles.models import LINE


def _scores(draw, size, steps, effect):
    """Two samples, or one for signed ranks. `steps` is the number of scale points to an SD."""
    rng = np.random.default_rng(draw.getrandbits(32))

    def scale(values):
        if steps == 1:
            return np.clip(np.round(values), -2, 2)
        return np.round(values * steps) if steps else values

    if draw.random() < 0.35:
        x = scale(rng.normal(effect / 2, 1, size))
        return (x, None) if x.any() else _scores(draw, size, steps, effect)
    # A second sample of one cell would be a value to test against.
    first = min(max(round(size * draw.choice([0.5, 0.5, draw.random()])), 1), size - 2)
    x, y = scale(rng.normal(effect / 2, 1, first)), scale(rng.normal(-effect / 2, 1, size - first))
    return (x, y) if np.ptp(np.r_[x, y]) else _scores(draw, size, steps, effect)


def _rank_errors(draw, x, y):
    """In ln BF itself, however large that is; and in the probability below the interval's ends."""
    side, width = draw.side(), draw.choice([0.5**0.5, draw.size(0.05, 3)])
    data = x.tolist(), 0 if y is None else y.tolist(), "independent"
    log_bf01, below = ranks.posterior(x, y, side, width)
    got = draw.call("LOGBF_RANKS", *data, side, width)
    estimate = draw.call("BF_RANKS_ESTIMATE", *data, side, width)
    return [miss(got - log_bf01, 0), *_quantile_errors(estimate, 0.95, below)]


@comparison("LOGBF_RANKS, BF_RANKS_ESTIMATE, up to 200 scores", 1e-5, 120, 2)
def _few_ranks(draw):
    size = draw.choice([round(draw.size(3, 60)), round(draw.size(3, 200))])
    effect = draw.choice([draw.gauss(0, 0.5), draw.gauss(0, 1.5), draw.gauss(0, 4)])
    return _rank_errors(draw, *_scores(draw, size, draw.choice([0, 0, 1, 1, 4]), effect))


@comparison("LOGBF_RANKS, BF_RANKS_ESTIMATE, to 100,000 on five points", 1e-4, 30, 0)
def _many_ratings(draw):
    size = draw.choice([10_000, round(draw.size(1000, 100_000))])
    return _rank_errors(draw, *_scores(draw, size, 1, draw.gauss(0, 6 / size**0.5)))


@comparison("LOGBF_RANKS, BF_RANKS_ESTIMATE, 400 to 3,000 scores", 1e-3, 10, 0)
def _many_ranks(draw):
    size = round(draw.size(400, 3000))
    effect = draw.gauss(0, 6 / size**0.5)
    return _rank_errors(draw, *_scores(draw, size, draw.choice([0, 0, size / 8]), effect))


@comparison("The likelihood in LOGBF_RANKS, at its peak, for 10,000 scores", 1e-3, 6, 0)
def _ten_thousand_ranks(draw):
    """Brute force takes seconds for each value of δ, which is too long for a whole integral."""
    x, y = _scores(draw, 10_000, draw.choice([0, 0, 1000]), draw.choice([0.05, 0.3, 1.5]))
    data = x, 0 if y is None else y
    effect = float(regbayes.estimate_ranks(*data).median)
    prior, posterior = regbayes.rank_densities(effect, *data)
    got = np.log(posterior / prior) - regbayes.bayes_factor_ranks(*data).log_bf01
    mean = effect if y is None else effect / 2
    return abs(got - ranks.log_ratio_by_lattice(ranks.tallies(x, y), mean, y is None))


@comparison("BF_RANKS_STATISTIC", 1e-10, 300)
def _rank_statistic(draw):
    x, y = _scores(draw, round(draw.size(3, 500)), draw.choice([0, 1, 4]), draw.gauss(0, 1))
    got = draw.call("BF_RANKS_STATISTIC", x.tolist(), 0 if y is None else y.tolist(), "independent")
    options = {"alternative": "greater", "method": "asymptotic"}
    if y is None:
        test, kept = stats.wilcoxon(x, **options), x[x != 0]
        signed = np.sign(kept) * stats.rankdata(abs(kept))
        expected = test.statistic, test.zstatistic, signed.sum() / abs(signed).sum()
    else:
        tails = [stats.mannwhitneyu(*each, False, **options) for each in ((x, y), (y, x))]
        z = stats.norm.isf(min(each.pvalue for each in tails))
        lead = np.sign(x[:, None] - y).mean()
        expected = tails[0].statistic, math.copysign(z, lead), lead
    return list(map(miss, got, expected))


def kendall_integrals(tau, size, width):
    """In the distance from the nearer of ±1, raised to the power that makes the prior smooth."""
    size, power = mpfr(size), 2 / mpfr(width) - 1
    z, slope = tau * sqrt(4.5 * size * (size - 1) / (2 * size + 5)), 1.5 * sqrt(size)

    def half(sign, near, far, with_data):
        def log_f(log_gap):
            value = sign * (1 - exp(log_gap))
            log_prior = power * log(sin(const_pi() * exp(log_gap) / 2)) + log_gap
            return log_prior + (value * slope * (z - value * slope / 2) if with_data else 0)

        peak = max(1 - max(sign * z / slope, 0), 1 / slope)
        hints = [(mpfr(0), min(sqrt(mpfr(width)), 1)), (log(peak), 1 / slope / peak)]
        lowest = log(1 - far) if far < 1 else -100 * max(mpfr(width), 1)
        return precise.log_quad(log_f, lowest, log(1 - near), hints)

    def integrals(low, high):
        halves = [(1, max(low, 0), min(high, 1)), (-1, max(-high, 0), min(-low, 1))]
        parts = [(sign, mpfr(near), mpfr(far)) for sign, near, far in halves if near < far]
        return [precise.log_sum([half(*part, data) for part in parts]) for data in (False, True)]

    return integrals


@comparison("LOGBF_KENDALL, BF_KENDALL_ESTIMATE", 1e-8, 300, 3)
def _kendall(draw):
    size = round(draw.size(3, draw.choice([100, 1e4, 1e12])))
    near = min(max(draw.gauss(0, 2) / size**0.5, -1), 1)
    tau = draw.choice([near, near, draw.uniform(-1, 1), draw.choice([-1, 0, 1])])
    side, width = draw.side(), draw.choice([1, draw.size(1e-4, 10)])
    integrals = kendall_integrals(tau, size, width)
    expected = precise.against(0, integrals, 0, 0, side, LINE)
    errors = [miss(draw.call("LOGBF_KENDALL", tau, size, side, width), expected)]
    if width <= 2:  # Wider, the ends of the interval can be nearer to 1 than a double is.
        got = draw.call("BF_KENDALL_ESTIMATE", tau, size, side, width, level := _level(draw))
        errors += _quantile_errors(got, level, _share_below(integrals, side))
    return errors


@comparison("BF_CORRELATIONS", 1e-8, 100, 3)
def _matrix(draw):
    rng, method = np.random.default_rng(draw.getrandbits(32)), draw.choice(["pearson", "kendall"])
    size, steps, side = round(draw.size(15, 2000)), draw.choice([1.5, 1e6]), draw.side()
    table = np.round((rng.normal(size=(3, size)) + rng.normal(0, draw.random(), size)) * steps)
    table = np.where(rng.random(table.shape) < 0.1, np.nan, table + draw.choice([0, 1e9]))
    cells = [[*"abc"], *np.where(np.isnan(table), None, table).T.tolist()]
    errors, (_, *rows) = [], FORMULAS["BF_CORRELATIONS"](cells, method, side).grid
    for row, (x, y) in zip(rows, combinations(table, 2), strict=True):
        x, y = (each[~np.isnan(x + y)] for each in (x, y))
        if method == "pearson":
            seen = stats.pearsonr(x - x[0], y - y[0]).statistic
            log_bf01 = precise.log_bf_correlation(seen, len(x), side, 1)
        else:
            seen = stats.kendalltau(x, y).statistic
            log_bf01 = precise.against(0, kendall_integrals(seen, len(x), 1), 0, 0, side, LINE)
        name = "BF_CORREL_ESTIMATE" if method == "pearson" else "BF_KENDALL_ESTIMATE"
        estimate = draw.call(name, float(seen), len(x), side)
        errors += map(miss, [*row[2:4], *row[5:]], [len(x), seen, log_bf01, *estimate])
    return errors


def poisson_integrals(events1, time1, events2, time2, width):
    k, j, offset = mpfr(events1), mpfr(events2), log(mpfr(time1) / time2)

    def log_likelihood(x):
        return -k * precise.softplus(-x - offset) - j * precise.softplus(x + offset)

    def integrals(*ends):
        hint = log((k + 0.5) / (j + 0.5)) - offset, sqrt(1 / (k + 0.5) + 1 / (j + 0.5))
        return precise.bell_integrals("normal", mpfr(width), 0, log_likelihood, hint, *ends)

    return log_likelihood(mpfr(0)), integrals


@comparison("LOGBF_POISSON, BF_POISSON_ESTIMATE", 1e-8, 400, 4)
def _poisson(draw):
    share, unit = (
        draw.choice([0.5, draw.uniform(0.01, 0.99), draw.size(1e-6, 0.1)]),
        draw.size(1e-6, 1e9),
    )
    first, total, _ = draw.study(1e12, share)
    data = first, share * unit, total - first, (1 - share) * unit
    side, width, level = draw.side(), draw.choice([1, draw.size(1e-4, 100)]), _level(draw)
    log_null, integrals = poisson_integrals(*data, width)
    expected = precise.against(log_null, integrals, 0, 0, side, LINE)
    got = draw.call("BF_POISSON_ESTIMATE", *data, side, width, level)
    return [
        miss(draw.call("LOGBF_POISSON", *data, side, width), expected),
        *_quantile_errors(got, level, _share_below(integrals, side)),
    ]


@comparison("LOGBF_CHANGE, BF_CHANGE_ESTIMATE", 1e-8, 300, 4)
def _change(draw):
    gained, total, _ = draw.study(1e12, 0.5)
    side, each, level = draw.side(), draw.choice([1, draw.size(0.2, 1000)]), _level(draw)
    data = gained, total - gained, side, each
    shares = precise.rate_integrals(gained, total, 0.5, "beta", each, each)
    below = _share_below(lambda *ends: shares(*(1 / (1 + exp(-end)) for end in ends)), side)
    expected = precise.log_bf(gained, total, 0.5, side, "beta", each, each)
    return [
        miss(draw.call("LOGBF_CHANGE", *data), expected),
        *_quantile_errors(draw.call("BF_CHANGE_ESTIMATE", *data, level), level, below),
    ]


@comparison("BF_TABLE_CELLS", 1e-9, 100, 3)
def _cells(draw):
    rng = np.random.default_rng(draw.getrandbits(32))
    table = 1 + rng.poisson(draw.size(1, 100), rng.integers(2, 5, 2))
    plan, each = draw.choice(["rows", "columns", "joint", "poisson"]), draw.size(0.6, 20)
    expected, errors = stats.contingency.expected_freq(table), []
    for row in FORMULAS["BF_TABLE_CELLS"](table.astype(float).tolist(), plan, each).grid[1:]:
        i, j = int(row[0]) - 1, int(row[1]) - 1
        rows, columns = np.arange(len(table)) == i, np.arange(table.shape[1]) == j
        fourfold = [[table[a][:, b].sum() for b in (columns, ~columns)] for a in (rows, ~rows)]
        # The adjusted residual is the signed root of that table's χ².
        root = stats.chi2_contingency(fourfold, correction=False).statistic ** 0.5
        residual = math.copysign(root, table[i, j] - expected[i, j])
        right = table[i, j], expected[i, j], residual, models.log_bf_table(fourfold, plan, each)
        errors += map(miss, [*row[2:5], row[6]], right)
    return errors


def log_bf_subgroups(effects, ses, groups, difference, width, spread):
    """The studies' whole covariance matrix, on a grid of τ and of the Cauchy prior's variance."""
    effects, ses, groups = map(np.array, (effects, ses, groups))
    log_tau, tau_weights = _gauss(np.log(spread) + np.linspace(-4, 14, 37), 8)
    log_g, g_weights = _gauss(np.linspace(-5, 35, 41), 8)
    taus = np.r_[0, np.exp(log_tau)]
    tau_weights = np.r_[0, tau_weights + log_tau + stats.invgamma(1, scale=spread).logpdf(taus[1:])]
    g_weights = g_weights + log_g + stats.invgamma(0.5, scale=0.5).logpdf(np.exp(log_g))
    variances = width**2 * np.exp(log_g)

    def log_marginal(sd):
        shared, logs = (groups[:, None] == groups) * sd**2 / 2, []
        for tau in taus:
            covariance = shared + np.diag(ses**2 + tau**2)
            ones = np.linalg.solve(covariance, np.ones(len(ses)))
            # The common mean is an update of rank one.
            lift = 1 + variances * ones.sum()
            given = variances * (ones @ effects) ** 2 / (2 * lift) - np.log(lift) / 2
            log_plain = stats.multivariate_normal(cov=covariance).logpdf(effects)
            logs.append(log_plain + special.logsumexp(given + g_weights))
        return special.logsumexp(logs + tau_weights)

    return log_marginal(0) - log_marginal(difference)


@comparison("LOGBF_META_SUBGROUPS, BF_META_MEANS", 1e-7, 100, 2)
def _subgroups(draw):
    count = draw.randint(2, 5)
    groups = [*range(count), *(draw.randrange(count) for _ in range(round(draw.size(1, 30)) - 1))]
    means, tau = [draw.gauss(0.3, draw.size(0.01, 1)) for _ in range(count)], draw.size(0.01, 0.5)
    ses = [draw.size(0.03, 0.6) for _ in groups]
    effects = [draw.gauss(means[g], math.hypot(se, tau)) for g, se in zip(groups, ses, strict=True)]
    priors = draw.size(0.03, 3), draw.size(0.1, 2), draw.size(0.03, 0.5)
    named = (("d", effects), ("se", ses), ("group", [f"g{each}" for each in groups]))
    columns = [[[name], *([each] for each in values)] for name, values in named]
    [[got]] = FORMULAS["LOGBF_META_SUBGROUPS"](*columns, *priors).grid
    errors = [miss(got, log_bf_subgroups(effects, ses, groups, *priors))]
    for group, row in enumerate(FORMULAS["BF_META_MEANS"](*columns, *priors[1:]).grid[1:]):
        own = [np.array(each)[np.equal(groups, group)].tolist() for each in (effects, ses)]
        log_bf01 = draw.call("LOGBF_META", *own, "averaged", "two", *priors[1:])
        mean = draw.call("BF_META_ESTIMATE", *own, "two", *priors[1:])[6:9]
        errors += map(miss, [row[1], *row[3:]], [groups.count(group), log_bf01, *mean])
    return errors
