"""Other ways to drive a tree, on the same kernel, ledger and journal."""
