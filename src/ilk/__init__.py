"""ilk finds what is alike in code and in what is written about code."""

from importlib import import_module
from typing import TYPE_CHECKING

from ilk.errors import IlkError, NotFoundError, UsageError

if TYPE_CHECKING:
    from ilk.index import Index
    from ilk.items import Hit, Item

__all__ = ["Hit", "IlkError", "Index", "Item", "NotFoundError", "UsageError"]

# Loaded on first use, so that `ilk --help` does not wait for NumPy.
_LAZY = {"Index": "ilk.index", "Hit": "ilk.items", "Item": "ilk.items"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'ilk' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
