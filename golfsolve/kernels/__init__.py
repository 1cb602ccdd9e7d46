"""The compiled code: arrays in, arrays out. Kernels allocate nothing and release the GIL."""
