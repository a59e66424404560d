"""Files into rows: the readers of result files and timelines."""
