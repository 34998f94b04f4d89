"""The code that runs inside the kernel's process, beside the model's cells."""
