"""Charniak's head-driven parser: a guide and a coarse PCFG prune the chart, and the full model searches it."""
