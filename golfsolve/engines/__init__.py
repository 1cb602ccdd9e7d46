"""The Python side of the kernels: it lays out their arrays and decides what runs next."""
