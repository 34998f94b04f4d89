"""Small helpers that know nothing of runs, models or kernels."""
