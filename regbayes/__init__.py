"""Exact Bayes factors. Every one is BF01: above 1 favours the null."""

from regbayes.effects.bounds import min_bayes_factor_p, min_bayes_factor_z
from regbayes.effects.correlation import bayes_factor_correlation, estimate_correlation
from regbayes.effects.correlation_matrix import correlations
from regbayes.effects.linear_models import (
    bayes_factor_anova,
    bayes_factor_f,
    bayes_factor_regression,
    estimate_anova,
    estimate_f,
    estimate_regression,
    f_statistic,
)
from regbayes.effects.normal import bayes_factor_normal, estimate_normal, verdict_region
from regbayes.effects.p_values import (
    log_p_value_chi2,
    log_p_value_correlation,
    log_p_value_f,
    log_p_value_t,
    log_p_value_z,
)
from regbayes.effects.raw_scores import t_statistic
from regbayes.effects.t_tests import (
    bayes_factor_t,
    bayes_factor_t_interval,
    estimate_t,
    t_densities,
)
from regbayes.effects.welch import (
    bayes_factor_welch,
    bayes_factor_welch_interval,
    estimate_welch,
    welch_densities,
    welch_statistic,
)
from regbayes.errors import ConvergenceError, InputError, KindError, RegbayesError
from regbayes.estimates import Densities, Estimate
from regbayes.evidence import Evidence, posterior_null
from regbayes.hierarchy.groups import bayes_factor_groups, group_average, group_rates
from regbayes.hierarchy.meta import bayes_factor_meta, estimate_meta, meta_studies
from regbayes.hierarchy.meta_selection import bayes_factor_meta_selection, estimate_meta_selection
from regbayes.hierarchy.subgroups import bayes_factor_subgroups, subgroup_means
from regbayes.linear.anova import Anova, factorial_anova
from regbayes.linear.order import bayes_factor_order
from regbayes.linear.regression import Regression, multiple_regression
from regbayes.planning.fixed_size import evidence_power, trials_needed
from regbayes.planning.sequential import stopping, stopping_p
from regbayes.planning.t_tests import t_power, t_size
from regbayes.priors import (
    PRIORS,
    Beta,
    Cauchy,
    Drawn,
    Logistic,
    Normal,
    Peaked,
    Point,
    Prior,
    StudentT,
    Uniform,
    Window,
)
from regbayes.ranks.kendall import bayes_factor_kendall, estimate_kendall
from regbayes.ranks.samples import (
    bayes_factor_ranks,
    bayes_factor_ranks_interval,
    estimate_ranks,
    rank_densities,
    rank_statistic,
)
from regbayes.rates.binomial import (
    bayes_factor,
    hits_from_z,
    posterior_at_most_chance,
    posterior_sides,
)
from regbayes.rates.bounds import min_bayes_factor
from regbayes.rates.estimates import estimate_rate, rate_densities
from regbayes.rates.flips import crossings
from regbayes.rates.in_time import bayes_factor_poisson, estimate_poisson
from regbayes.rates.p_values import log_p_value
from regbayes.rates.two_rates import bayes_factor_ab, estimate_ab, rate_difference
from regbayes.replication.bayes_factors import (
    bayes_factor_replication,
    bayes_factor_replication_t,
    bayes_factor_sceptical,
)
from regbayes.replication.bias import replication_bias, replication_breakeven, replication_power
from regbayes.sensitivity import Sensitivity, sensitivity, verdict
from regbayes.sides import Side
from regbayes.tables.cells import table_cells
from regbayes.tables.change import bayes_factor_change, estimate_change
from regbayes.tables.chi2 import bayes_factor_chi2, estimate_chi2
from regbayes.tables.contingency import bayes_factor_table, estimate_table, table_proportions
from regbayes.tables.fit import bayes_factor_fit, estimate_fit
from regbayes.version import __version__

__all__ = [
    "PRIORS",
    "Anova",
    "Beta",
    "Cauchy",
    "ConvergenceError",
    "Densities",
    "Drawn",
    "Estimate",
    "Evidence",
    "InputError",
    "KindError",
    "Logistic",
    "Normal",
    "Peaked",
    "Point",
    "Prior",
    "RegbayesError",
    "Regression",
    "Sensitivity",
    "Side",
    "StudentT",
    "Uniform",
    "Window",
    "__version__",
    "bayes_factor",
    "bayes_factor_ab",
    "bayes_factor_anova",
    "bayes_factor_change",
    "bayes_factor_chi2",
    "bayes_factor_correlation",
    "bayes_factor_f",
    "bayes_factor_fit",
    "bayes_factor_groups",
    "bayes_factor_kendall",
    "bayes_factor_meta",
    "bayes_factor_meta_selection",
    "bayes_factor_normal",
    "bayes_factor_order",
    "bayes_factor_poisson",
    "bayes_factor_ranks",
    "bayes_factor_ranks_interval",
    "bayes_factor_regression",
    "bayes_factor_replication",
    "bayes_factor_replication_t",
    "bayes_factor_sceptical",
    "bayes_factor_subgroups",
    "bayes_factor_t",
    "bayes_factor_t_interval",
    "bayes_factor_table",
    "bayes_factor_welch",
    "bayes_factor_welch_interval",
    "correlations",
    "crossings",
    "estimate_ab",
    "estimate_anova",
    "estimate_change",
    "estimate_chi2",
    "estimate_correlation",
    "estimate_f",
    "estimate_fit",
    "estimate_kendall",
    "estimate_meta",
    "estimate_meta_selection",
    "estimate_normal",
    "estimate_poisson",
    "estimate_ranks",
    "estimate_rate",
    "estimate_regression",
    "estimate_t",
    "estimate_table",
    "estimate_welch",
    "evidence_power",
    "f_statistic",
    "factorial_anova",
    "group_average",
    "group_rates",
    "hits_from_z",
    "log_p_value",
    "log_p_value_chi2",
    "log_p_value_correlation",
    "log_p_value_f",
    "log_p_value_t",
    "log_p_value_z",
    "meta_studies",
    "min_bayes_factor",
    "min_bayes_factor_p",
    "min_bayes_factor_z",
    "multiple_regression",
    "posterior_at_most_chance",
    "posterior_null",
    "posterior_sides",
    "rank_densities",
    "rank_statistic",
    "rate_densities",
    "rate_difference",
    "replication_bias",
    "replication_breakeven",
    "replication_power",
    "sensitivity",
    "stopping",
    "stopping_p",
    "subgroup_means",
    "t_densities",
    "t_power",
    "t_size",
    "t_statistic",
    "table_cells",
    "table_proportions",
    "trials_needed",
    "verdict",
    "verdict_region",
    "welch_densities",
    "welch_statistic",
]
