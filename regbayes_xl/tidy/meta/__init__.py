"""Studies for a meta-analysis, from whatever a paper or a program reports of them."""
