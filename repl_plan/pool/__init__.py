"""What earlier runs left for later ones: demonstrations for the model, and skills that need none."""
