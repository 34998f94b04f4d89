"""How values cross between cells, tools and the user. The host and the kernel share this code."""
