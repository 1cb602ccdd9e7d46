"""An exact, fast solver for Golf solitaire and its relatives.

The names in `__all__`, which `public.py` lists, are the whole public interface. The modules behind
them may change.
"""

import typing

from golfsolve.version import __version__ as __version__

if typing.TYPE_CHECKING:
    from golfsolve.public import *  # noqa: F403
else:
    # The library loads when one of its names is first asked for, so that a command starts sooner.
    def __getattr__(name: str) -> object:
        import golfsolve.public

        names = {k: v for k, v in vars(golfsolve.public).items() if not k.startswith("_")}
        globals().update(names, __all__=sorted(names))
        if name not in globals():
            raise AttributeError(f"module 'golfsolve' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
