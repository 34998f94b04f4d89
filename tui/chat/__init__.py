"""`repl-plan chat`: a conversation on one live session."""
