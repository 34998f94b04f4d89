"""Code-form plans, after CodePlan (arXiv 2409.12452): pseudocode that is written first, and never run."""
