"""Policy refinement, after IPP (arXiv 2505.10749): one program plays every episode, and learns from its worst."""
