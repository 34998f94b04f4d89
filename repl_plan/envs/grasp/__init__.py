"""GRASP, by Tang and Kejriwal: gather energy on a grid, and bring it home."""
