"""Plots, reports and regression checks for Google Benchmark results."""

__version__ = "0.2.0"
