"""ANOVA and regression by brute force, from the rows.

Nothing here knows of strata, orthogonality or sweeps. A model is one matrix with a column for
every effect, the participants' too, and its variances are integrated all together.
"""

import math
from functools import reduce
from itertools import combinations, product

import numpy as np
from scipy import linalg, optimize, special, stats

from regbayes_xl.formulas import FORMULAS
from tests.oracles.comparisons import comparison, miss

COVARIATE_WIDTH = 2**0.5 / 4


def _indicators(labels):
    return (np.array(labels)[:, None] == np.unique(labels)).astype(float)


def _contrasts(labels):
    ones = _indicators(labels)
    return ones @ linalg.null_space(np.ones((1, ones.shape[1])))


def _crossed(parts):
    return reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), parts)


def blocks_of(model, factors, people=None, covariates=None, width=0.5, slopes=True):
    """Each block's columns and prior width. `model` is such as "A + B + A:B"."""
    terms = [] if model == "null" else model.split(" + ")
    covariates = covariates or {}
    blocks = [
        (_crossed([_contrasts(factors[name]) for name in term.split(":")]), width)
        for term in terms
        if term not in covariates
    ]
    if chosen := [covariates[term] for term in terms if term in covariates]:
        x = np.transpose(chosen) - np.mean(chosen, axis=1)
        blocks.append((x @ np.linalg.inv(linalg.sqrtm(x.T @ x / len(x))), COVARIATE_WIDTH))
    if people is not None:
        within = [
            name
            for name, labels in factors.items()
            if len(set(zip(people, labels, strict=True))) > len(set(people))
        ]
        for order in range(len(within) if slopes else 1):
            for names in combinations(within, order):
                parts = [_indicators(people), *(_contrasts(factors[name]) for name in names)]
                blocks.append((_crossed(parts), 1.0))
    return blocks


def _log_joint(y, blocks):
    x = np.hstack([columns for columns, _ in blocks])
    x, y = x - x.mean(axis=0), (y - np.mean(y)) / np.linalg.norm(y - np.mean(y))
    owners = np.repeat(np.arange(len(blocks)), [columns.shape[1] for columns, _ in blocks])
    widths = np.array([width for _, width in blocks])
    gram, cross = x.T @ x, x.T @ y

    def some(log_g):
        roots = np.exp(log_g[:, owners] / 2)
        matrices = np.eye(len(gram)) + roots[:, :, None] * gram * roots[:, None, :]
        effects = np.linalg.solve(matrices, (roots * cross)[..., None])[..., 0]
        misfit = ((y - (roots * effects) @ x.T) ** 2).sum(axis=1) + (effects**2).sum(axis=1)
        prior = stats.invgamma.logpdf(np.exp(log_g), 0.5, scale=widths**2 / 2) + log_g
        volume = np.linalg.slogdet(matrices)[1]
        return prior.sum(axis=1) - volume / 2 - (len(y) - 1) / 2 * np.log(misfit)

    def log_joint(log_g):
        log_g = np.atleast_2d(log_g)
        kept = np.clip(log_g, -40, 28)
        found = np.concatenate([some(part) for part in np.array_split(kept, len(kept) // 512 + 1)])
        return found - abs(log_g - kept).sum(axis=1)

    return log_joint


def log_marginal(y, blocks, points=2**13):
    """Against the model of the mean alone. With over three blocks it is good to about 1E-3."""
    if not blocks:
        return 0.0
    log_joint, count = _log_joint(np.asarray(y, float), blocks), len(blocks)
    starts = [np.full(count, start) for start in (-1.0, 3.0)]
    fits = [optimize.minimize(lambda x: -log_joint(x)[0], start) for start in starts]
    mode = min(fits, key=lambda fit: fit.fun).x
    steps = np.eye(count) * 0.05
    bends = (2 * log_joint(mode) - log_joint(mode + steps) - log_joint(mode - steps)) / 0.05**2
    scales = np.minimum(bends**-0.5, 1.5)
    if count <= 3:
        t, step = np.linspace(-2.7, 3.4, {1: 400, 2: 90, 3: 41}[count], retstep=True)
        nodes = np.array(list(product(t, repeat=count)))
        log_weights = np.log(1.5 * scales * step * np.cosh(nodes)).sum(axis=1)
        return special.logsumexp(log_joint(mode + 1.5 * scales * np.sinh(nodes)) + log_weights)

    # Importance sampling with skewed, heavy-tailed axes, turned to fit the rounds before.
    shape = stats.genlogistic(2.0)
    centre, root = mode + 0.4 * scales, np.diag(1.2 * scales)
    for seed, size in enumerate((2048, 2048, points)):
        z = shape.ppf(stats.qmc.Sobol(count, seed=seed).random(size).clip(1e-12, 1 - 1e-12))
        log_g = centre + (z - shape.mean()) / shape.std() @ root
        log_chances = (shape.logpdf(z) + np.log(shape.std())).sum(axis=1)
        log_ratios = log_joint(log_g) - log_chances + np.linalg.slogdet(root)[1]
        weights = special.softmax(log_ratios)
        centre = weights @ log_g
        root = 1.15 * linalg.sqrtm(np.cov(log_g.T, aweights=weights)).real
    return special.logsumexp(log_ratios) - math.log(points)


def log_bf01_model(y, model, *design, points=2**13, **options):
    null, own = (blocks_of(each, *design, **options) for each in ("null", model))
    return log_marginal(y, null, points) - log_marginal(y, own, points)


def log_bf01_term(y, term, factors, people=None, covariates=None, points=2**13, **options):
    """Over the matched models, found by trying every set of terms."""
    terms = [set(each) for order in range(4) for each in combinations(factors, order + 1)]
    terms += [{name} for name in covariates or ()]
    target, sides = set(term.split(":")), {True: [], False: []}
    for picks in product((False, True), repeat=len(terms)):
        model = [each for each, picked in zip(terms, picks, strict=True) if picked]
        needed = [lower for each in (*model, target) for lower in terms if lower < each]
        if all(each in model for each in needed) and not any(target < each for each in model):
            name = " + ".join(":".join(sorted(each)) for each in model) or "null"
            blocks = blocks_of(name, factors, people, covariates, **options)
            sides[target in model].append(log_marginal(y, blocks, points))
    return special.logsumexp(sides[False]) - special.logsumexp(sides[True])


def draw_design(draw, between, within=(), *, most=8, balanced=True, covariates=0):
    """Scores, factors, participants and covariates. Effects run from none to many SDs."""
    rng = np.random.default_rng(draw.getrandbits(32))
    groups = list(product(*map(range, between)))
    size = draw.randint(2 if between else 3, most)
    members = [g for g in groups for _ in range(size if balanced else draw.randint(2, most))]
    cells = list(product(*map(range, within)))
    codes = np.array([group + cell for group in members for cell in cells])
    people = np.repeat(np.arange(len(members)), len(cells))
    factors = {"ABCD"[at]: [f"x{code}" for code in column] for at, column in enumerate(codes.T)}
    y = rng.normal(size=len(codes))
    for order in range(len(factors)):
        for names in combinations(factors, order + 1):
            columns = _crossed([_contrasts(factors[name]) for name in names])
            effect = draw.choice([0, 0, 0.3, 1, draw.size(0.1, 10)])
            y += columns @ rng.normal(0, effect, columns.shape[1])
    if within:
        for columns, _ in blocks_of("null", factors, people.tolist()):
            y += columns @ rng.normal(0, draw.choice([0, 0.5, 1, 3]), columns.shape[1])
    measured = {}
    for name in "xz"[:covariates]:
        x = rng.normal(size=len(members))[people] + draw.choice([0, 1]) * codes[:, 0] * bool(
            between
        )
        y += draw.choice([0, 0.5, 2]) * x
        measured[name] = (50 + 10 * x).tolist()
    return (10 + 3 * y).tolist(), factors, people.tolist() if within else None, measured


def named(columns):
    """As a range with a header."""
    rows = zip(*columns.values(), strict=True)
    return [list(columns), *([x if isinstance(x, str) else float(x) for x in row] for row in rows)]


def _call(draw, name, *arguments):
    draw.calls.append((name, *arguments))
    return FORMULAS[name](*arguments).grid


def _term(label, tolerance, inputs, shapes, quick=2, **options):
    @comparison(f"LOGBF_TERM, {label}", tolerance, inputs, quick)
    def compare(draw):
        between, within, covariates = draw.choice(shapes)
        balanced = draw.random() < 0.3
        y, factors, people, measured = draw_design(
            draw, between, within, balanced=balanced, covariates=covariates, **options
        )
        term = ":".join(draw.sample(sorted(factors), draw.randint(1, len(factors))))
        width = draw.choice([0.5, 0.5, draw.size(0.05, 2)])
        [[got]] = _call(
            draw,
            "LOGBF_TERM",
            term,
            named({"y": y}),
            named(factors),
            named({"id": people}) if people else 0,
            named(measured) if measured else 0,
            width,
        )
        expected = log_bf01_term(y, term, factors, people, measured, width=width)
        return miss(got - expected, 0.0)


_term(
    "up to three variances",
    2e-5,
    200,
    [
        ((2, 2), (), 0),
        ((2, 3), (), 0),
        ((4, 3), (), 0),
        ((3,), (), 2),
        ((), (2,), 0),
        ((), (5,), 0),
    ],
    most=12,
)
_term(
    "larger designs",
    1e-2,
    100,
    [
        *(((2, 2, 2), (), 0), ((2, 3), (), 1), ((2,), (3,), 0), ((3,), (2,), 1)),
        *(((), (2, 3), 0), ((2, 2), (2,), 0), ((2,), (2, 2), 0)),
    ],
    quick=1,
    most=6,
)


def least_squares(y, columns):
    """1 - R², the slopes, and the diagonal of (X'X)⁻¹."""
    x, y = columns - columns.mean(axis=0), y - np.mean(y)
    slopes = np.linalg.lstsq(x, y)[0]
    return np.sum((y - x @ slopes) ** 2) / (y @ y), slopes, np.diag(np.linalg.inv(x.T @ x))


def regression_parts(y, predictors, controls=None, width=COVARIATE_WIDTH):
    """For each subset: its names, its ln weight at each g, that g, and its least squares."""
    y, controls, size = np.asarray(y, float), controls or {}, len(y)
    coded = {
        name: _indicators(x)[:, 1:] if isinstance(x[0], str) else np.array(x, float)[:, None]
        for name, x in {**controls, **predictors}.items()
    }
    log_g, step = np.linspace(-15, 65, 801, retstep=True)
    g = np.exp(log_g)
    prior = stats.invgamma.logpdf(g, 0.5, scale=size * width**2 / 2) + log_g + math.log(step)
    for count in range(len(predictors) + 1):
        for chosen in combinations(predictors, count):
            names = [*controls, *chosen]
            x = np.hstack([np.empty((size, 0)), *(coded[name] for name in names)])
            rest, slopes, variances = least_squares(y, x)
            log_weights = (
                prior
                + (size - 1 - x.shape[1]) / 2 * np.log1p(g)
                - (size - 1) / 2 * np.log1p(g * rest)
                - math.log(math.comb(len(predictors), count))
            )
            owners = [name for name in names for _ in coded[name].T]
            yield owners, log_weights, g, (rest, slopes, variances)


def log_bf01_predictor(name, *data, **options):
    sides = {True: [], False: []}
    for owners, log_weights, _, _ in regression_parts(*data, **options):
        sides[name in owners].append(special.logsumexp(log_weights))
    return special.logsumexp(sides[False]) - special.logsumexp(sides[True])


def averaged_slope(name, y, *data, **options):
    """The mean, SD and central 95% interval of the predictor's first slope."""
    parts = list(regression_parts(y, *data, **options))
    log_total, df = special.logsumexp([part[1] for part in parts]), len(y) - 1
    rows = []
    for owners, log_weights, g, (rest, slopes, variances) in parts:
        if name in owners:
            at, s = owners.index(name), g / (1 + g)
            scales = np.sqrt(s * (1 - s + s * rest) * np.var(y, ddof=1) * variances[at])
            rows.append([np.exp(log_weights - log_total), s * slopes[at], scales])
    weights, centres, scales = np.hstack(rows)[:, np.hstack(rows)[0] > 1e-13]
    mean = weights @ centres
    sd = math.sqrt(weights @ (centres**2 + scales**2 * df / (df - 2)) - mean**2)

    def surplus(x, share):
        below = weights @ stats.t.cdf(x, df, centres, scales)
        return below + (1 - weights.sum()) * (x >= 0) - share

    reach = abs(mean) + 10 * sd
    ends = [optimize.brentq(surplus, -reach, reach, (p,), 1e-9 * sd) for p in (0.025, 0.975)]
    return mean, sd, *ends


def draw_regression(draw, most=5):
    rng = np.random.default_rng(draw.getrandbits(32))
    count = draw.randint(1, most)
    size = count + 6 + round(draw.size(1, 2000))
    x = rng.normal(size=(size, count)) + draw.choice([0, 1, 10]) * rng.normal(size=(size, 1))
    slopes = [draw.choice([0, draw.gauss(0, 3) / size**0.5, draw.signed(0.1, 30)]) for _ in x.T]
    y = x @ slopes + rng.normal(size=size)
    predictors = {f"x{at}": (100 + 7 * column).tolist() for at, column in enumerate(x.T)}
    if draw.random() < 0.4:
        predictors["room"] = ["abc"[row % 3] for row in range(size)]
        y += draw.choice([0, 1]) * (np.arange(size) % 3)
    return y.tolist(), predictors, draw.choice([COVARIATE_WIDTH, draw.size(0.02, 5)])


@comparison("LOGBF_PREDICTOR", 1e-7, 300, 4)
def _predictor(draw):
    y, predictors, width = draw_regression(draw)
    name = draw.choice(sorted(predictors))
    [[got]] = _call(draw, "LOGBF_PREDICTOR", name, named({"y": y}), named(predictors), width)
    return miss(got, log_bf01_predictor(name, y, predictors, width=width))


@comparison("BF_PREDICTORS: a coefficient and its interval, in SDs", 1e-3, 200, 3)
def _coefficients(draw):
    y, predictors, width = draw_regression(draw)
    _, *rows = _call(draw, "BF_PREDICTORS", named({"y": y}), named(predictors), width)
    name = draw.choice(sorted(predictors))
    got = next(row[2:6] for row in rows if row[0].startswith(name))
    expected = averaged_slope(name, y, predictors, width=width)
    return abs(np.subtract(got, expected)) / expected[1]


def log_bf01_order(sizes, means, sds, width=0.5):
    """Three means, as a point in the plane of contrasts. One order is a wedge of 60 degrees.

    Over σ, the prior there is a bivariate Cauchy. The grand mean has a closed form.
    """
    sizes, means, total = np.array(sizes), np.array(means), sum(sizes)
    within = (sizes - 1) @ np.square(sds)
    centred = means - sizes @ means / total
    squares = within + sizes @ centred**2
    axes = np.array([[-1, 0, 1] / np.sqrt(2), [1, -2, 1] / np.sqrt(6)])
    angles, angle_weights = np.polynomial.legendre.leggauss(48)
    # The nodes crowd towards the edges, where a wrong order has its mass.
    turned = np.sin(angles * np.pi / 2) * np.pi / 6
    angle_weights = angle_weights * np.cos(angles * np.pi / 2) * np.pi**2 / 12
    directions = np.column_stack([np.cos(turned), np.sin(turned)]) @ axes
    directions -= (directions @ sizes / total)[:, None]
    lengths, pulls = directions**2 @ sizes, directions @ (sizes * centred) / math.sqrt(squares)
    chi = stats.chi(total - 1)
    roots = np.geomspace(chi.ppf(1e-30), chi.isf(1e-30) * math.sqrt(squares / within), 500)
    log_chances = chi.logpdf(roots) + np.log(roots * math.log(roots[1] / roots[0]))

    def ring(log_radius):
        radius = math.exp(log_radius)
        log_values = np.outer(roots, radius * pulls) - radius**2 * lengths / 2
        log_sum = special.logsumexp(log_values + log_chances[:, None], b=angle_weights)
        return log_sum + math.log(radius**2 * width / (2 * np.pi * (width**2 + radius**2) ** 1.5))

    logs, step = np.linspace(-16, 6, 700, retstep=True)
    return -special.logsumexp([ring(each) for each in logs]) - math.log(6 * step)


@comparison("LOGBF_ORDER, three means", 1e-4, 100, 1)
def _order(draw):
    sizes = [round(draw.size(2, 60)) for _ in range(3)]
    spread = draw.size(0.05, 3)
    means, sds = [draw.gauss(0, spread) for _ in sizes], [draw.size(0.7, 1.5) for _ in sizes]
    width = draw.choice([0.5, draw.size(0.05, 2)])
    got = draw.call("LOGBF_ORDER", sizes, means, sds, width)
    return miss(got, log_bf01_order(sizes, means, sds, width))
