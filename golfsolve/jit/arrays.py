from golfsolve.jit import Bytes, Integers

__all__ = ["Bytes", "Integers"]
