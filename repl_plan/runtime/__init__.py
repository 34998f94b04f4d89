"""The tree of REPLs and what drives it. Start reading at `tree.Tree.call`."""
