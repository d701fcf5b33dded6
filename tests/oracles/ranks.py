"""The probability of an order by brute force, on fixed grids. It shares no code with regbayes."""

import numpy as np
from numpy.polynomial import Chebyshev, legendre
from scipy import special, stats

_X, _W = legendre.leggauss(14)
_RUNNING = legendre.legval(_X, legendre.legint(np.linalg.inv(legendre.legvander(_X, 13)), lbnd=-1))


def tallies(x, y=None):
    """The two samples' counts at each value, or the two signs' at each size."""
    x, y = (x[x > 0], -x[x < 0]) if y is None else (x, y)
    return [(int((x == value).sum()), int((y == value).sum())) for value in np.union1d(x, y)]


def _log_orders(counts, signed):
    """Of the labels of the observations, less the null's probability of those labels."""
    first, second = np.sum(counts, axis=0)
    log_chance = sum(
        special.gammaln(a + b + 1) - special.gammaln([a + 1, b + 1]).sum() for a, b in counts
    )
    return log_chance - special.gammaln(first + second + 1) - signed * (first + second) * np.log(2)


def _edges(size, mean, signed):
    """Panels that hold a few observations at most, wherever those may be pushed."""
    fine = np.linspace(0 if signed else -8.5 - abs(mean), 8.5 + abs(mean), 20_001)
    crowding = sum(stats.norm.pdf(fine, centre) for centre in np.linspace(-mean, mean, 21)) / 21
    panels = np.cumsum(3 + size * crowding * (1 + signed) * (1 + abs(mean)) / 3) * (
        fine[1] - fine[0]
    )
    return np.interp(np.linspace(panels[0], panels[-1], int(panels[-1])), panels, fine)


def log_ratio_by_lattice(counts, mean, signed):
    """A running integral for each observation, and for each way through a block of ties."""
    edges = _edges(np.sum(counts), mean, signed)
    half = np.diff(edges)[:, None] / 2
    nodes = edges[:-1, None] + half * (_X + 1)
    densities = stats.norm.pdf(nodes, mean) * half, stats.norm.pdf(nodes, -mean) * half

    def integrated(*terms):
        """Each function is a logarithmic scale for each panel, and values on that scale."""
        scale = np.max([state[0] for state, _ in terms], axis=0)
        values = sum(np.exp(own - scale)[:, None] * each * f for (own, each), f in terms)
        totals = np.logaddexp.accumulate(scale + np.log(abs(values @ _W) + 1e-300))
        before = np.exp(np.r_[-np.inf, totals[:-1]] - totals)
        return totals, before[:, None] + np.exp(scale - totals)[:, None] * (values @ _RUNNING)

    state = np.zeros(len(nodes)), np.ones(nodes.shape)
    for first, second in counts:
        line = [state]
        for _ in range(second):
            line.append(integrated((line[-1], densities[1])))
        for _ in range(first):
            line[0] = integrated((line[0], densities[0]))
            for j in range(1, second + 1):
                line[j] = integrated((line[j], densities[0]), (line[j - 1], densities[1]))
        state = line[-1]
    return state[0][-1] - _log_orders(counts, signed)


def log_ratio_by_ends(counts, mean, signed, points=240):
    """For a few large blocks: the trapezoid rule over their ends, on grids that zoom in."""
    low = 0 if signed else -8 - abs(mean)
    grids = [np.linspace(low, 8 + abs(mean), points + 2)[1:-1]] * (len(counts) - 1)

    def kernel(starts, ends, first, second, ending):
        log_masses, log_hazards = [], []
        for count, centre in ((first, mean), (second, -mean)):
            s, t = starts[:, None] - centre, ends - centre
            mass = np.where(
                s > 0, special.ndtr(-s) - special.ndtr(-t), special.ndtr(t) - special.ndtr(s)
            )
            log_mass = np.log(np.maximum(mass, 1e-300))
            log_masses.append(count * log_mass - special.gammaln(count + 1))
            if count:
                log_hazards.append(np.log(count) + stats.norm.logpdf(t) - log_mass)
        found = sum(log_masses) + (np.logaddexp.reduce(log_hazards) if ending else 0)
        return np.where(starts[:, None] < ends, found, -np.inf)

    for _ in range(4):
        bounds = [np.array([0 if signed else -np.inf]), *grids, np.array([np.inf])]
        kernels = [
            kernel(bounds[at], bounds[at + 1], *pair, at < len(grids))
            for at, pair in enumerate(counts)
        ]
        forward, backward = [np.zeros(1)], [np.zeros(1)]
        for ahead, behind in zip(kernels, kernels[::-1], strict=True):
            forward.append(special.logsumexp(forward[-1][:, None] + ahead, axis=0))
            backward.insert(0, special.logsumexp(behind + backward[0], axis=1))
        log_total = forward[-1][0] + sum(np.log(grid[1] - grid[0]) for grid in grids)
        for at, grid in enumerate(grids):
            marginal, step = forward[at + 1] + backward[at + 1], grid[1] - grid[0]
            kept = grid[marginal > marginal.max() - 30]
            grids[at] = np.linspace(max(kept[0] - 2 * step, low), kept[-1] + 2 * step, points + 2)[
                1:-1
            ]
    return log_total - _log_orders(counts, signed)


def log_likelihood(counts, signed, low, high, degree):
    """A polynomial in δ through the brute-force values."""
    large = min(map(sum, counts)) >= 12 and len(counts) > 1
    method = log_ratio_by_ends if large else log_ratio_by_lattice

    def at(effects):
        return [method(counts, effect if signed else effect / 2, signed) for effect in effects]

    return Chebyshev.interpolate(at, degree, [low, high])


def posterior(x, y, side, width):
    """ln BF01, and the posterior's share below a value, under a Cauchy prior."""
    counts, signed = tallies(x, y), y is None
    size = len(x) if signed else len(x) * len(y) / (len(x) + len(y))
    ends, step = [], 3 / np.sqrt(size)
    for way in {"two": (-1, 1), "greater": (1,), "less": (-1,)}[side]:
        # Outward in growing pieces, until the likelihood has fallen away or levelled off.
        start, best, length = 0.0, 0.0, min(step, 1.5)
        while True:
            piece = log_likelihood(counts, signed, *sorted([start, start + way * length]), 9)
            ends.append(piece)
            start, length = start + way * length, min(1.5 * length, 1.5)
            best = max(best, piece.linspace()[1].max())
            if piece(start) < best - 16:
                break
            if abs(start) > 4 and abs(piece.deriv()(start)) < 1e-6:
                ends.append(Chebyshev([piece(start)], sorted([start, way * 1e12])))
                break

    def log_below(x):
        logs = [-np.inf]
        for piece in ends:
            if piece.domain[0] < x:
                # The prior is uniform in the angle.
                angles = np.arctan(
                    np.linspace(piece.domain[0], min(x, piece.domain[1]), 200) / width
                )
                half = np.diff(angles)[:, None] / 2
                at = width * np.tan(angles[:-1, None] + half * (_X + 1))
                logs.append(special.logsumexp(piece(at), b=half * _W))
        return special.logsumexp(logs)

    log_total = log_below(np.inf)
    log_prior = np.log(np.pi if side == "two" else np.pi / 2)
    return log_prior - log_total, lambda x: np.exp(log_below(x) - log_total)
