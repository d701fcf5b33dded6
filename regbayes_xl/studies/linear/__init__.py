"""The words, tables and figures of the `anova` and `regression` templates."""
