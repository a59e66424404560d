"""Rows into sweeps, ratios and statistics."""
