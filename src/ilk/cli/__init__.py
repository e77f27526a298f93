"""The `ilk` command."""

import gc
import os
import re
import sys
from importlib import import_module

from ilk.cli.app import app
from ilk.cli.output import complain
from ilk.errors import IlkError, UsageError

# Importing a module registers its commands, in the order that `ilk --help` shows.
for _module in "indexing searching words likeness families clusters topics apis serving".split():
    import_module(f"{__name__}.{_module}")


def main() -> None:
    # Idle BLAS threads spin for longer than most commands take.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # ilk makes many objects and few cycles, so frequent collections would find nothing.
    gc.set_threshold(200_000, 20, 20)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(
                encoding="utf-8-sig" if stream is sys.stdin else "utf-8", errors="replace"
            )
    try:
        app(_with_text_protected(sys.argv[1:]), prog_name="ilk")
    except (IlkError, OSError) as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _with_text_protected(arguments: list[str]) -> list[str]:
    """A space in front keeps `-java` in a query from being read as the options -j, -a and -v."""
    is_text = re.compile(r"-(?!n-?\d*$|h$|-)[^\s]|-[^=]*\s").match
    for place, argument in enumerate(arguments):
        if argument in ("search", "suggest", "correct", "tag", "api"):
            return arguments[:place] + [" " * bool(is_text(a)) + a for a in arguments[place:]]
    return arguments
