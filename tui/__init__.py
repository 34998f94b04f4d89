"""The terminal app: watch, steer, replay and fork runs, and manage the pool."""
