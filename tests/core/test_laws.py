"""Laws that hold under every prior. A new prior joins them by being in PRIORS."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.special import logsumexp

import regbayes
from regbayes import PRIORS, Beta, Point, bayes_factor

every_prior = pytest.mark.parametrize("family", PRIORS.values(), ids=PRIORS)
width_priors = pytest.mark.parametrize(
    "family", [each for each in PRIORS.values() if each.has_width], ids=lambda each: each.word
)
quick = settings(max_examples=25)
# Multiples of 1/1024, so that 1 - rate is exact.
rates = st.integers(20, 1004).map(lambda step: step / 1024)
widths = st.floats(-7, -0.6).map(lambda power: 10**power)
sides = st.sampled_from(["two", "greater", "less"])
OPPOSITE = {"two": "two", "greater": "less", "less": "greater"}


@st.composite
def studies(draw, most=12):
    trials, chance = round(10 ** draw(st.floats(0, most))), draw(rates)
    z = draw(st.floats(-6, 6) | st.floats(-300, 300))
    hits = round(trials * chance + z * (trials * chance * (1 - chance)) ** 0.5)
    return min(max(hits, 0), trials), trials, chance


def make(family, width, centre):
    if family.has_width:
        return family(width, centre)
    if family is Beta:
        return Beta(centre / width, (1 - centre) / width)
    return family(centre) if family.parameters else family()


def log_bf(*template, **options):
    """None where the prior has no mass."""
    try:
        return bayes_factor(*template, **options).log_bf01
    except regbayes.InputError as problem:
        assert "no mass" in str(problem)
        return None


@every_prior
@quick
@given(studies(), widths, rates, sides, st.sampled_from([0, 2**-20, 2**-7]))
def test_swapping_hits_and_misses_mirrors_the_side(family, template, width, centre, side, bias):
    hits, trials, chance = template
    straight = log_bf(*template, prior=make(family, width, centre), side=side, bias=bias)
    mirror = make(family, width, 1 - centre)
    swapped = log_bf(
        trials - hits, trials, 1 - chance, prior=mirror, side=OPPOSITE[side], bias=bias
    )
    assert swapped == (straight if straight is None else pytest.approx(straight, 1e-10, 1e-10))


@every_prior
@quick
@given(studies(), widths, rates, st.floats(-2, 2))
def test_the_two_sides_combine_to_the_two_sided_result(family, template, width, centre, shift):
    chance = template[2]
    centre = (
        centre + 1e-4 if family is Point else float(np.clip(chance + shift * width, 0.01, 0.99))
    )
    prior = make(family, width, centre)
    _, *shares = regbayes.posterior_sides(0, 0, chance, prior=prior)
    halves = [log_bf(*template, prior=prior, side=side) for side in ("greater", "less")]
    kept = [(-half, 2 * share) for half, share in zip(halves, shares, strict=True) if share]
    if any(share == 0 and half is not None for half, share in zip(halves, shares, strict=True)):
        return  # One side's prior mass underflows, so the sum cannot be formed from outside.
    combined = -logsumexp([half for half, _ in kept], b=[share for _, share in kept])
    assert log_bf(*template, prior=prior) == pytest.approx(combined, rel=1e-10, abs=1e-10)


@every_prior
@quick
@given(st.integers(1, 300), rates, widths, rates, sides)
def test_the_expected_bf10_under_the_null_is_one(family, trials, chance, width, centre, side):
    hits = np.arange(trials + 1)
    log_bf01 = log_bf(hits, trials, chance, prior=make(family, width, centre), side=side)
    if log_bf01 is not None:
        expected = logsumexp(stats.binom.logpmf(hits, trials, chance) - log_bf01)
        assert expected == pytest.approx(0, abs=1e-10)


@every_prior
@quick
@given(studies(), rates, sides)
def test_no_prior_goes_below_its_floor(family, template, centre, side):
    own = {"window": "unimodal", "peaked": "peaked"}.get(family.word)
    every_width = np.geomspace(1e-9, 12**-0.5, 200)
    for name, at in [("any", centre), *([(own, template[2])] if own else [])]:
        floor = regbayes.min_bayes_factor(*template, side=side, family=name).log_bf01
        found = log_bf(*template, prior=make(family, every_width, at), side=side)
        assert floor <= 0
        assert found is None or np.min(found) >= floor - 1e-10 * max(1, -floor)


@width_priors
@quick
@given(studies(), sides, st.sampled_from([0.01, 1 / 3, 1, 3]))
def test_no_crossing_lies_outside_the_two_reported(family, template, side, level):
    smallest, largest = regbayes.crossings(*template, prior_class=family, bf01=level, side=side)
    grid = np.geomspace(1e-12, min(family.max_width, 1e3), 600)
    above = log_bf(*template, prior=family(grid), side=side) - np.log(level)
    grid, above = grid[abs(above) > 1e-9], above[abs(above) > 1e-9]
    for flip in np.flatnonzero(np.diff(np.sign(above))):
        assert smallest <= grid[flip + 1]
        assert largest >= grid[flip]
    for width in (smallest, largest):
        if 0 < width < np.inf:
            found = log_bf(*template, prior=family(width), side=side)
            assert found == pytest.approx(np.log(level), abs=1e-8)


@pytest.mark.parametrize("side", ["two", "greater", "less"])
@pytest.mark.parametrize("family", [each for each in PRIORS.values() if each is not Point])
def test_densities_have_unit_area_and_give_the_bayes_factor(family, side):
    options = {"prior": make(family, 0.125, 0.3), "side": side}

    def density(rate, which):
        return regbayes.rate_densities(rate, 12, 35, 0.25, **options)[which]

    for which in (0, 1):
        area = integrate.quad(density, 0, 1, args=(which,), points=[0.175, 0.25, 0.425])[0]
        assert area == pytest.approx(1, rel=1e-8)
    savage_dickey = density(0.25, 1) / density(0.25, 0)
    assert savage_dickey == pytest.approx(bayes_factor(12, 35, 0.25, **options).bf01, rel=1e-10)


@every_prior
def test_no_trials_are_no_evidence(family):
    assert (
        bayes_factor(0, 0, 0.25, prior=make(family, 0.1, 0.3), side="greater", bias=0.01).bf01 == 1
    )


def test_rows_that_repeat_each_get_their_own_answer():
    generator = np.random.default_rng(0)
    hits, trials = generator.integers(0, 20, (300, 1)), generator.integers(20, 30, 8)
    curve = stats.beta(hits + 1, trials - hits + 1)
    mean = (curve.cdf(0.7) - curve.cdf(0.3)) / 0.4 / (trials + 1)
    found = bayes_factor(hits, trials, prior=regbayes.Window(0.2)).bf01
    assert found == pytest.approx(stats.binom.pmf(hits, trials, 0.5) / mean, rel=1e-9)


def test_among_rows_that_repeat_only_the_bad_ones_are_blamed():
    centres = np.tile([0.6, 0.2, 0.7], 500)
    with pytest.raises(regbayes.InputError, match="no mass") as raised:
        bayes_factor(7, 10, prior=regbayes.Window(0.1, centres), side="greater")
    assert np.array_equal(raised.value.rows, centres == 0.2)
