"""The Jupyter kernel that holds a tree's REPLs. `guest` runs inside it; the rest runs on the host."""
