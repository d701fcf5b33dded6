"""Seeded comparisons for t tests, linear models, tables, replication and effect sizes."""

import math

import numpy as np
from gmpy2 import atanh, exp, log, mpfr
from scipy import stats

from regbayes_xl.values import CellError
from tests.oracles import grids, models, precise
from tests.oracles.comparisons import comparison, miss
from tests.oracles.models import LINE

PLANS = ("rows", "columns", "joint", "poisson", "hypergeometric")


def _level(draw):
    return draw.choice([0.5, 0.95, 0.95, 0.999])


def _quantile_errors(got, level, share_below):
    """In probability; or relative to the estimate, if the interval is narrow beside that."""
    if not all(isinstance(each, float) for each in got):
        return math.inf
    sharpness = min(1, (got[2] - got[1]) / abs(got[0])) if got[0] else 1
    wanted = (0.5, (1 - level) / 2, (1 + level) / 2)
    return [float(abs(share_below(x) - p)) * sharpness for x, p in zip(got, wanted, strict=True)]


def _share_below(integrals, side, bias=0):
    pieces = [(LINE[0], -mpfr(bias))] * (side != "greater") + [(mpfr(bias), LINE[1])] * (
        side != "less"
    )

    def log_below(x):
        return precise.log_sum([integrals(a, min(b, x))[1] for a, b in pieces if a < x])

    log_total = log_below(LINE[1])
    return lambda x: exp(log_below(mpfr(x)) - log_total)


def _t_study(draw, most=1e15):
    t = draw.choice([draw.gauss(0, 3), draw.gauss(0, 3), draw.signed(1e-6, 1e6), 0.0])
    size1, size2 = (round(draw.size(2, draw.choice([20, 1e4, most]))) for _ in range(2))
    return t, size1, draw.choice([0, size2])


def _effect_prior(draw):
    word = draw.choice(["cauchy", "normal", "t"])
    width = draw.choice([draw.size(0.05, 2), draw.size(1e-6, 100)])
    centre = draw.choice([0, draw.gauss(0, 0.5), draw.signed(1e-4, 10)])
    return width, word, centre, draw.size(1, 1000) if word == "t" else 0


@comparison("LOGBF_T, any prior", 1e-8, 400, 6)
def _informed_t(draw):
    study, side, prior = _t_study(draw), draw.side(), _effect_prior(draw)
    expected = precise.against(*models.t_integrals(*study, *prior), 0, 0, side, LINE)
    return miss(draw.call("LOGBF_T", *study, side, *prior), expected)


@comparison("LOGBF_T_INTERVAL", 1e-8, 250, 3)
def _t_interval(draw):
    (t, *sizes), prior = _t_study(draw), _effect_prior(draw)
    margin, shift = draw.choice([draw.size(0.02, 1), draw.size(1e-6, 10)]), draw.gauss(0, 0.3)
    ends = draw.choice([(-margin, margin), (shift, shift + margin), (-1e50, shift), (shift, 1e50)])
    args = t, *ends, *sizes, *prior
    return miss(draw.call("LOGBF_T_INTERVAL", *args), models.log_bf_t_interval(*args))


@comparison("BF_T_ESTIMATE", 1e-8, 150, 2)
def _t_estimate(draw):
    study, side, prior, level = _t_study(draw), draw.side(), _effect_prior(draw), _level(draw)
    below = _share_below(models.t_integrals(*study, *prior)[1], side)
    return _quantile_errors(draw.call("BF_T_ESTIMATE", *study, side, *prior, level), level, below)


@comparison("BF_TTEST_STATISTIC, LOGBF_TTEST, BF_TTEST_ESTIMATE", 1e-8, 500, 20)
def _raw_scores(draw):
    unit, design = draw.size(1e-30, 1e30), draw.choice(["independent", "paired", "one"])
    base, effect = draw.choice([0, draw.signed(1, 1e10)]), draw.gauss(0, 1)
    sizes = [round(draw.size(2, 200)) for _ in range(2)]
    x, y = (
        [unit * (base + draw.gauss(mean, 1)) for _ in range(size)]
        for mean, size in ((effect, sizes[0]), (0, sizes[design == "independent"]))
    )
    scores = (x, y[0], "independent") if design == "one" else (x, y, design)
    expected, side = models.t_from_scores(*scores[:2], design == "paired"), draw.side()
    return [
        *map(miss, draw.call("BF_TTEST_STATISTIC", *scores), expected),
        miss(draw.call("LOGBF_TTEST", *scores, side), draw.call("LOGBF_T", *expected, side)),
        *map(miss, draw.call("BF_TTEST_ESTIMATE", *scores), draw.call("BF_T_ESTIMATE", *expected)),
    ]


def _estimate_model(draw):
    se, word = draw.size(1e-6, 1e6), draw.choice(["window", "normal", "cauchy"])
    estimate = se * draw.choice([draw.gauss(0, 3), draw.signed(1, 1e6)])
    width = se * draw.choice([draw.size(1e-6, 1e6), draw.size(0.1, 30)])
    centre = draw.choice([0, draw.signed(0.01, 100) * draw.choice([se, width])])
    bias = draw.choice([0, 0, se * draw.size(1e-3, 10)])
    return estimate, se, draw.side(), word, width, centre, bias


@comparison("LOGBF_NORMAL, with df", 1e-8, 800, 8)
def _dienes(draw):
    args = *_estimate_model(draw), draw.choice([draw.size(1, 100), draw.size(0.1, 1e15)])
    return miss(draw.call("LOGBF_NORMAL", *args), precise.log_bf_normal(*args))


@comparison("BF_NORMAL_ESTIMATE", 1e-8, 400, 6)
def _normal_estimate(draw):
    estimate, se, side, word, width, centre, bias = model = _estimate_model(draw)
    df, level = draw.choice([0, draw.size(1, 1000)]), _level(draw)
    got = draw.call("BF_NORMAL_ESTIMATE", *model, df, level)
    if precise.log_bf_normal(*model) is None:
        return miss(got[0], None)
    data = precise.estimate_likelihood(estimate, se, df), (mpfr(estimate), se)

    def integrals(*ends):
        return precise.bell_integrals(word, mpfr(width), mpfr(centre), *data, *ends)

    return _quantile_errors(got, level, _share_below(integrals, side, bias))


@comparison("BF_REGION", 1e-8, 200, 4)
def _region(draw):
    """Each end must lie on a threshold, and a dense scan must find no other change between them."""
    se, threshold = draw.size(1e-6, 1e6), draw.choice([3, 10, draw.size(1.05, 100)])
    model = se * draw.gauss(0, 3), se, draw.side(), draw.choice(["window", "normal", "cauchy"])
    width, df = se * draw.size(0.01, 1000), draw.choice([0, draw.size(1, 200)])
    lower, upper = draw.call("BF_REGION", *model, width, df, threshold)
    ends = [end for end in (lower, upper) if end not in (0, CellError.NA)]
    first, last = lower or 1e-12 * se, 1e30 * se if upper is CellError.NA else upper
    scan = [width, *np.geomspace(first, last, 400)[1:-1].tolist()]
    curve = np.array(draw.call("LOGBF_NORMAL", *model, scan, 0, 0, df))
    if not first <= width <= last or np.ptp(np.sign(curve) * (abs(curve) > math.log(threshold))):
        return math.inf
    at_ends = [abs(precise.log_bf_normal(*model, end, 0, 0, df)) for end in ends]
    return [miss(each, math.log(threshold)) for each in at_ends]


@comparison("BF_CORREL_ESTIMATE", 1e-8, 150, 2)
def _correlation_estimate(draw):
    size, side, level = round(draw.size(3, draw.choice([30, 1e12]))), draw.side(), _level(draw)
    r = math.tanh(draw.choice([draw.gauss(0, 3) / math.sqrt(size), draw.signed(0.01, 4)]))
    width = draw.choice([1, draw.size(1e-6, 2)])
    below = _share_below(precise.correlation_integrals(r, size, width)[1], side)
    got = draw.call("BF_CORREL_ESTIMATE", r, size, side, width, level)
    return _quantile_errors(got, level, lambda x: below(atanh(mpfr(x))))


@comparison("BF_AB_ESTIMATE", 1e-6, 150, 3)
def _ab_estimate(draw):
    chance, level = draw.choice([draw.random(), draw.size(1e-6, 1)]), _level(draw)
    counts = *draw.study(1e9, chance)[:2], *draw.study(1e9, chance)[:2]
    model = *counts, draw.side(), draw.size(0.01, 5), draw.choice([1, 10])
    log_below = grids.ab_integrals(*model)[1]
    got, log_total = draw.call("BF_AB_ESTIMATE", *model, level), log_below(np.inf)
    return _quantile_errors(got, level, lambda x: math.exp(log_below(x) - log_total))


def _f_test(draw, most_predictors=1e6, most=1e15):
    df1 = round(draw.size(1, draw.choice([10, 10, most_predictors])))
    df2 = round(draw.size(1, draw.choice([50, 1e4, most / 2])))
    f = draw.choice([0, draw.size(0.1, 30), draw.size(0.1, 30), draw.size(1e-6, 1e12)])
    return f, df1, df2


@comparison("LOGBF_REGRESSION, LOGBF_F", 1e-8, 800, 10)
def _regression(draw):
    (f, df1, df2), width = _f_test(draw), draw.choice([2**0.5 / 4, draw.size(1e-9, 1e3)])
    size, exact = df1 + df2 + 1, f * mpfr(df1) / (f * mpfr(df1) + df2)
    design = draw.choice(["anova", "regression"])
    scale = width / mpfr(df1 + 1) ** 0.5 if design == "anova" else width
    expected = -models.log_bf10_regression(exact, size, df1, scale)
    errors = [miss(draw.call("LOGBF_F", f, df1, df2, design, width), expected)]

    r2, fewer = min(float(exact), 1 - 2**-53), draw.randrange(df1)
    r2_null = r2 * draw.choice([draw.random(), 1 - draw.size(0.1, 30) / (size + 30)]) * (fewer > 0)
    log_smaller = models.log_bf10_regression(r2_null, size, fewer, width) if fewer else 0
    expected = log_smaller - models.log_bf10_regression(r2, size, df1, width)
    got = draw.call("LOGBF_REGRESSION", r2, size, df1, width, r2_null, fewer)
    return [*errors, miss(got, expected)]


def _groups(draw, most):
    count, unit = round(draw.size(2, 40)), draw.size(1e-9, 1e9)
    sizes = [round(draw.size(1, draw.choice([6, 50, most]))) for _ in range(count)]
    sizes[0] += 1
    base, spread = draw.choice([0, draw.signed(1, 1e6)]), draw.choice([0, draw.size(1e-3, 100)])
    means = [unit * (base + draw.gauss(0, spread + size**-0.5)) for size in sizes]
    return sizes, means, [unit * draw.size(0.5, 2) * min(size - 1, 1) for size in sizes]


@comparison("LOGBF_ANOVA", 1e-8, 500, 6)
def _anova(draw):
    args = *_groups(draw, draw.choice([50, 1e13])), draw.choice([0.5, draw.size(1e-9, 1e3)])
    return miss(draw.call("LOGBF_ANOVA", *args), models.log_bf_anova(*args))


@comparison(
    "BF_F_ESTIMATE, BF_ANOVA_ESTIMATE, BF_REGRESSION_ESTIMATE, BF_CHI2_ESTIMATE", 1e-8, 400, 8
)
def _variance_explained(draw):
    df1, df2, level = round(draw.size(1, 200)), round(draw.size(1, 1e5)), _level(draw)
    f, name = draw.size(0.01, 300), draw.choice(["F", "ANOVA", "REGRESSION", "CHI2"])
    args, size = (f, df1, df2), df1 + df2 + 1
    if name == "ANOVA":
        args = sizes, means, sds = _groups(draw, 500)
        size, df1 = sum(sizes), len(sizes) - 1
        df2, middle = size - 1 - df1, np.average(means, weights=sizes)
        between = np.dot(sizes, (np.array(means) - middle) ** 2) / df1
        f = between / (np.dot(np.array(sizes) - 1, np.square(sds)) / df2)
    elif name == "REGRESSION":
        fewer = draw.randint(0, 5)
        r2_null = draw.random() * (fewer > 0)
        r2 = r2_null + (1 - r2_null) * f * df1 / (f * df1 + df2)
        args = r2, size + fewer, df1 + fewer, r2_null, fewer
    elif name == "CHI2":
        args = f * df1, df1, size
    if f * df1 > 1e6:  # scipy's series gives up.
        return _variance_explained(draw)
    got = np.array(draw.call(f"BF_{name}_ESTIMATE", *args, level), dtype=float)
    if name == "CHI2":
        shares = models.shares_below(lambda x: stats.ncx2.pdf(f * df1, df1, x), got, size)
    else:
        effects = np.sqrt(got / (1 - got))
        shares = models.shares_below(lambda x: stats.ncf.pdf(f, df1, df2, x), effects, size)
    return _quantile_errors(got.tolist(), level, dict(zip(got, shares, strict=True)).get)


def _counts(draw, shape, most):
    generator = np.random.default_rng(draw.getrandbits(32))
    margins = [generator.dirichlet([draw.choice([0.3, 5])] * size) for size in shape]
    rates = np.outer(*margins) * draw.size(3, draw.choice([100, 1e5, most]))
    effect = draw.choice([0, 0, draw.size(1e-6, 1)])
    return generator.poisson(rates * generator.lognormal(0, effect, shape)).tolist()


def _concentration(draw):
    return draw.choice([1, 1, draw.uniform(0.95, 5), draw.size(1, 1e9)])


@comparison("LOGBF_TABLE", 1e-8, 2000, 40)
def _table(draw):
    plan, a = draw.choice(PLANS), _concentration(draw)
    shape = (2, 2) if plan == "hypergeometric" else (draw.randint(2, 8), draw.randint(2, 8))
    table = _counts(draw, shape, 5e13)
    while plan == "hypergeometric" and a != 1 and np.sum(table) > 500:
        table = _counts(draw, shape, 500)
    return miss(
        draw.call("LOGBF_TABLE", table, plan, "two", a), models.log_bf_table(table, plan, a)
    )


@comparison("LOGBF_TABLE, one side", 1e-8, 500, 8)
def _one_sided_table(draw):
    a = draw.choice([1, 1, 2, 30])
    plan, side = draw.choice(PLANS[: 5 if a == 1 else 4]), draw.choice(["greater", "less"])
    table = _counts(draw, (2, 2), 1000)
    while np.max(table) > 1000:
        table = _counts(draw, (2, 2), 1000)
    row, scale = draw.randrange(2), draw.choice([1, round(draw.size(1, 1e11))])
    table[row][1] *= scale
    table[1][1 - row] *= scale
    # The sum runs over the first cell, or the last: a table turned about has the same odds ratio.
    own = np.array(table)[:, :: 1 if side == "greater" else -1]
    own = own if own[0, 0] <= own[1, 1] else own[::-1, ::-1]
    if own[0, 0] > 1000:
        return _one_sided_table(draw)
    log_side = models.log_odds_ratio_above_1(own.tolist(), a) + log(mpfr(2))
    expected = models.log_bf_table(table, plan, a) - log_side
    return miss(draw.call("LOGBF_TABLE", table, plan, side, a), expected)


@comparison("BF_TABLE_ESTIMATE", 1e-7, 200, 4)
def _odds_ratio(draw):
    table, a, level = (
        _counts(draw, (2, 2), 1e5),
        draw.choice([1, draw.size(0.51, 50)]),
        _level(draw),
    )
    at_zero = models.log_odds_ratio_below(table, a, 0)
    side = draw.side() if 0.01 < at_zero < 0.99 else "two"
    start, stop = at_zero * (side == "greater"), at_zero if side == "less" else 1

    def below(x):
        return (models.log_odds_ratio_below(table, a, x) - start) / (stop - start)

    return _quantile_errors(draw.call("BF_TABLE_ESTIMATE", table, side, a, level), level, below)


@comparison("BF_TABLE_RATES, BF_FIT_ESTIMATE", 1e-8, 200, 4)
def _proportions(draw):
    table, a, level = np.array(_counts(draw, (3, 4), 1e8)), draw.size(0.3, 50), _level(draw)
    column = draw.randrange(4)
    got = draw.call("BF_TABLE_RATES", table.tolist(), column + 1, a, level)
    got += draw.call("BF_FIT_ESTIMATE", table[0].tolist(), a, level)
    hits, trials = np.r_[table[:, column], table[0]], table.sum(axis=1)[[0, 1, 2, 0, 0, 0, 0]]
    posterior = stats.beta(hits[:, None] + a, (trials - hits)[:, None] + 3 * a)
    return abs(np.array(got) / posterior.ppf([0.5, (1 - level) / 2, (1 + level) / 2]).ravel() - 1)


@comparison("LOGBF_FIT, LOGBF_CHI2", 1e-8, 1500, 30)
def _fit(draw):
    expected = [draw.choice([1, 3, 0.1, draw.size(1e-6, 1e3)]) for _ in range(draw.randint(2, 30))]
    generator, size = np.random.default_rng(draw.getrandbits(32)), draw.size(1, 5e13)
    drift = generator.lognormal(0, draw.choice([0, draw.size(1e-8, 1)]), len(expected))
    counts = generator.poisson(size * drift * expected / sum(expected)).tolist()
    args = counts, expected, draw.choice([_concentration(draw), draw.size(1e-9, 1)])
    chi2, df, size = draw.size(0.01, 1000), draw.randint(1, 30), round(size)
    width = draw.size(0.03, 3)
    # The statistic is χ² under the null, and given g it is 1 + g times one.
    prior = stats.invgamma(0.5, scale=size * width**2 / (2 * df))
    log_g, step = np.linspace(-20, 100, 6001, retstep=True)
    log_joint = stats.chi2.logpdf(chi2, df, scale=1 + np.exp(log_g)) + prior.logpdf(np.exp(log_g))
    log_ratio = stats.chi2.logpdf(chi2, df) - np.logaddexp.reduce(log_joint + log_g + np.log(step))
    return (
        miss(draw.call("LOGBF_FIT", *args), models.log_bf_fit(*args)),
        miss(draw.call("LOGBF_CHI2", chi2, df, size, width), log_ratio),
    )


@comparison("LOGBF_REPLICATION, LOGBF_SCEPTICAL", 1e-8, 1500, 25)
def _replication(draw):
    se = draw.size(1e-9, 1e9)
    other = se * draw.choice([draw.size(0.1, 10), draw.size(1e-6, 1e6)])
    original = se * draw.choice([draw.gauss(2, 2), draw.signed(0.01, 1e6)])
    replication = original * draw.choice([0, 1, draw.random()]) + other * draw.gauss(0, 2)
    args = original, se, max(min(replication, 1e7 * other), -1e7 * other), other
    (plain, sceptical), got = models.replication(*args), draw.call("LOGBF_SCEPTICAL", *args)
    none = 0.0 if got is CellError.NA else math.inf
    return (
        miss(draw.call("LOGBF_REPLICATION", *args), plain),
        none if sceptical is None else miss(got, sceptical),
    )


@comparison("LOGBF_REPLICATION_T", 1e-8, 300, 4)
def _replication_t(draw):
    args = [each for pair in zip(_t_study(draw), _t_study(draw), strict=True) for each in pair]
    return miss(draw.call("LOGBF_REPLICATION_T", *args), models.log_bf_replication_t(*args))


def _t_design(draw):
    effect, effect_sd = (
        draw.choice([0, draw.gauss(0, 0.5)]),
        draw.choice([0, 0, draw.size(0.02, 0.5)]),
    )
    word, centre = (
        draw.choice(["cauchy", "cauchy", "normal", "t"]),
        draw.choice([0, draw.gauss(0, 0.3)]),
    )
    prior = draw.size(0.15, 1.5), word, centre, draw.size(2, 30) if word == "t" else 0
    return effect, draw.size(1.5, 20), effect_sd, draw.choice([1, 2]), draw.side(), *prior


@comparison("BF_T_POWER", 1e-8, 150, 2)
def _t_power(draw):
    args = round(draw.size(5, 500)), *_t_design(draw)
    expected = models.t_outcomes(*args)
    if np.isnan(expected).any():  # A critical value lies beyond the reference's grid.
        return _t_power(draw)
    return list(map(miss, draw.call("BF_T_POWER", *args), expected))


@comparison("BF_T_SIZE", 0, 100, 2)
def _t_size(draw):
    """Against BF_T_POWER at the first 200 sizes, and at 100 more on the way."""
    effect, threshold, *rest = design = _t_design(draw)
    power = draw.choice([0.8, draw.uniform(0.01, 0.99), draw.size(0.001, 0.1)])
    got = draw.call("BF_T_SIZE", effect, threshold, power, *rest)
    most = 1e9 if got is CellError.NUM else got
    sizes = np.unique(
        np.clip(np.rint([*range(200), *np.geomspace(2, most, 100), most - 1]), 2, most)
    )
    powers = np.reshape(draw.call("BF_T_POWER", sizes.tolist(), *design), (-1, 3))
    enough = sizes[powers[:, int(effect == rest[0] == 0)] >= power]
    return miss(got, enough[0] if len(enough) else None)
