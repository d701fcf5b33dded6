"""Comparisons for the groups' average and for meta-analysis."""

import math

import numpy as np
from scipy.special import logit, logsumexp

from tests.oracles import grids, meta_grids
from tests.oracles.comparisons import _hierarchy, comparison, miss

SHARES = [*enumerate([0.5, 0.025, 0.975])]


def _quantile_miss(draw, cells, row, probability_below):
    column, share = draw.choice(SHARES)
    value = cells[3 * row + column] if isinstance(cells, list) else cells
    return miss(share, probability_below(value)) if isinstance(value, float) else math.inf


def _average_below(model, rate):
    edge, parts = logit(rate) - model.null, []
    for tau, log_weight in zip(model.tau, model.log_tau_weights, strict=True):
        mu, log_weights = model._means(tau, [(edge, 100)])
        joint = log_weight + log_weights + model._each(mu, tau).sum(axis=-1)
        parts.append([logsumexp(joint, b=mu < edge), logsumexp(joint)])
    below, total = logsumexp(parts, axis=0)
    return np.exp(below - total)


def _spread_below(model, spread_sd, value):
    tau, log_weights = grids._gauss(value * np.r_[0, 1.5 ** np.arange(-12, 1)], 8)
    log_weights += grids._log_normal(tau, spread_sd) + np.log(2)
    below = logsumexp(log_weights + [model._log_given(each) for each in tau])
    log_given = [model._log_given(each) for each in model.tau]
    return np.exp(below - logsumexp(model.log_tau_weights + log_given))


@comparison("BF_GROUP_AVERAGE, as a probability", 1e-5, 60, 1)
def _group_average(draw):
    inputs = _hierarchy(draw, 4)
    cells, model = draw.call("BF_GROUP_AVERAGE", *inputs), grids.Hierarchy(*inputs)
    return [
        _quantile_miss(draw, cells, 0, lambda rate: _average_below(model, rate)),
        _quantile_miss(draw, cells, 1, lambda tau: _spread_below(model, inputs[-1], tau)),
    ]


def _meta(draw):
    """Studies in any unit, and priors that may be sharp, off-centre or at odds with them."""
    unit, count = draw.choice([1, draw.size(1e-6, 1e6)]), round(draw.size(1, 60))
    mean, tau = draw.choice([0, draw.signed(0.01, 5)]), draw.choice([0, draw.size(0.01, 3)])
    typical, variety = draw.size(1e-3, 1), draw.choice([1.5, 3, 30])
    ses = [typical * draw.size(1 / variety, variety) for _ in range(count)]
    effects = [draw.gauss(mean, math.hypot(se, tau)) for se in ses]
    width, prior = draw.choice([0.7, draw.size(1e-3, 30)]), draw.choice(["cauchy", "normal", "t"])
    return (
        [unit * effect for effect in effects],
        [unit * se for se in ses],
        draw.side(),
        unit * width,
        unit * draw.choice([0.15, draw.size(0.01, 10)]),
        prior,
        unit * draw.choice([0, width * draw.gauss(0, 2)]),
        draw.size(0.5, 200) if prior == "t" else 0,
        draw.choice(sorted(meta_grids.SPREADS)),
    )


@comparison("LOGBF_META", 1e-8, 300, 4)
def _meta_tests(draw):
    model = _meta(draw)
    return [
        miss(draw.call("LOGBF_META", *model[:2], test, *model[2:]), expected)
        for test, expected in meta_grids.Meta(*model).log_bfs().items()
    ]


@comparison("BF_META_ESTIMATE, as a probability", 1e-5, 150, 2)
def _meta_estimate(draw):
    inputs = _meta(draw)
    cells, model = draw.call("BF_META_ESTIMATE", *inputs), meta_grids.Meta(*inputs)
    return [
        _quantile_miss(draw, cells, 0, lambda value: model.mean_below(value, [0])),
        _quantile_miss(draw, cells, 1, lambda value: model.mean_below(value, [1])),
        _quantile_miss(draw, cells, 2, lambda value: model.mean_below(value, [0, 1])),
        _quantile_miss(draw, cells, 3, model.spread_below),
    ]


@comparison("BF_META_STUDIES, as a probability", 1e-4, 200, 3)
def _meta_studies(draw):
    inputs = _meta(draw)
    cells, model = draw.call("BF_META_STUDIES", *inputs), meta_grids.Meta(*inputs)
    study = draw.randrange(len(inputs[0]))
    return _quantile_miss(draw, cells, study, lambda value: model.study_below(study, value))


def _published(draw, most=90):
    tails, alpha = draw.choice([1, 2]), draw.choice([0.05, 0.05, draw.size(1e-3, 0.3)])
    mean, tau = draw.choice([0, draw.signed(0.05, 1.5)]), draw.choice([0, draw.size(0.03, 0.6)])
    typical, variety = draw.size(0.02, 0.5), draw.choice([1.2, 3])
    count, chance, studies = round(draw.size(1, most)), draw.choice([1, 0.2, 0.01]), []
    while len(studies) < count:
        se = typical * draw.size(1 / variety, variety)
        effect = draw.gauss(mean, math.hypot(se, tau))
        if (effect if tails == 1 else abs(effect)) > 2 * se or draw.random() < chance:
            studies.append((effect, se))
    priors = draw.choice([(1, 0.15), (draw.size(0.1, 3), draw.size(0.03, 1))])
    return *map(list, zip(*studies, strict=True)), tails, alpha, *priors


@comparison("LOGBF_META_SELECTION", 1e-6, 100, 1)
def _meta_selection(draw):
    model = _published(draw)
    return [
        miss(draw.call("LOGBF_META_SELECTION", *model[:2], test, *model[2:]), expected)
        for test, expected in meta_grids.Selection(*model).log_bfs().items()
    ]


@comparison("BF_META_ADJUSTED, as a probability", 1e-5, 40, 1)
def _meta_adjusted(draw):
    model = _published(draw, 6)
    cells = draw.call("BF_META_ADJUSTED", *model)
    return _quantile_miss(draw, cells, 0, meta_grids.Selection(*model).adjusted_mean_below)
