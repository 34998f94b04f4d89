"""Panes that draw only the lines in view, so that their cost does not grow with the run."""
