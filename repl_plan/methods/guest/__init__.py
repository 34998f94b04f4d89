"""What the cells of a method import. It runs in the kernel, beside the code that it tries."""
