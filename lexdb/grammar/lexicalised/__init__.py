"""Charniak's head-driven parser: a guide and a coarse PCFG prune the chart for the full model."""
