"""Factorial ANOVA and multiple regression, without sampling. docs/linear-models.md has the methods.

An ANOVA goes from rows to a `design`, then to its `strata`. `rules` integrates over the fixed
effects' variances, `marginals` over the rest, and `terms` weighs the models.
"""
