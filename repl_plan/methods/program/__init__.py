"""Plan-driven programming, after LPW (arXiv 2411.14503): a verified plan guides the code and its repair."""
