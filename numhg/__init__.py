"""News headlines whose numbers are right, and can be shown to be right.

`__init__.pyi` lists the public API. Each name is imported when it is first used, so that the
command line starts quickly.
"""

import re
from importlib import import_module
from importlib.resources import files
from typing import Any

_STUB = (files(__name__) / "__init__.pyi").read_text(encoding="utf-8")
_MODULE_OF = {name: module for module, name in re.findall(r"from (\S+) import (\w+) as", _STUB)}
__all__ = sorted(_MODULE_OF.keys() - {"__version__"})


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'numhg' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
