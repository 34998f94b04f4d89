"""What a run changes in the user's files: seeing it, keeping the copies, showing it and taking it back."""
