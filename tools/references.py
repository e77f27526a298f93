"""Write the command, Python and REST references from help texts and docstrings."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from inspect import Parameter
from pathlib import Path
from typing import get_args, get_type_hints

from typer.main import get_command
from typer.testing import CliRunner

from ilk import Index
from ilk.cli import app
from ilk.web.failures import MEANINGS
from ilk.web.rest import routes

DOCS = Path(__file__).parents[1] / "docs"
# What lies above this line in a page is written by hand.
MARK = "<!-- `make references` writes the rest. -->"
_EVERYWHERE = re.compile(r"  (--index|--json|-h,) ")


def commands(group=None, prefix="ilk") -> Iterator[str]:
    """Each command that does something, by its whole name."""
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"


def command_reference() -> Iterator[str]:
    for name in commands():
        asked = [*name.split()[1:], "--help"]
        shown = CliRunner().invoke(app, asked, prog_name="ilk", terminal_width=100).output
        lines = [line for line in shown.splitlines() if not _EVERYWHERE.match(line)]
        yield "\n".join([f"## `{name}`", "", "```text", *lines, "```", ""])


def python_reference() -> Iterator[str]:
    for verbs in Index.__bases__:
        for name, method in vars(verbs).items():
            if not name.startswith("_"):
                call = textwrap.fill(
                    f"index.{name}{_signature(method)}", 100, subsequent_indent="    "
                )
                yield f"## `{name}`\n\n```python\n{call}\n```\n\n{inspect.getdoc(method)}\n"


def rest_reference() -> Iterator[str]:
    yield "| Status | Meaning |\n|---|---|"
    yield from (f"| {status} | {meaning} |" for status, meaning in MEANINGS.items())
    yield "\n## Routes\n\nRequired arguments are in bold.\n"
    yield "| Route | Does | Arguments |\n|---|---|---|"
    for route in routes:
        fields = get_type_hints(route.work)["ask"].model_fields
        names = [f"**{name}**" for name, field in fields.items() if field.is_required()]
        names += [name for name, field in fields.items() if not field.is_required()]
        does, arguments = inspect.getdoc(route.work), ", ".join(names)
        yield f"| `{route.method} {route.path}` | {does} | {arguments} |"
    yield ""


def _signature(method) -> str:
    """Without the types of the arguments, and with the keywords that `**more` stands for."""
    signature, parameters = inspect.signature(method), []
    for parameter in list(signature.parameters.values())[1:]:
        if parameter.kind == parameter.VAR_KEYWORD:
            (keywords,) = get_args(parameter.annotation)
            names = keywords.__annotations__
            parameters += [Parameter(name, Parameter.KEYWORD_ONLY, default=...) for name in names]
        else:
            parameters.append(parameter.replace(annotation=parameter.empty))
    shown = str(signature.replace(parameters=parameters)).replace("Ellipsis", "...")
    return re.sub(r"\bilk[.a-z_]+\.|'(?=[A-Z]\w+'$)|(?<=\w)'$", "", shown)


def pages() -> Iterator[tuple[Path, str]]:
    writers = {
        "commands.md": command_reference,
        "python.md": python_reference,
        "rest.md": rest_reference,
    }
    for name, parts in writers.items():
        introduction = (DOCS / name).read_text(encoding="utf-8").partition(MARK)[0]
        yield DOCS / name, f"{introduction}{MARK}\n\n" + "\n".join(parts())


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8")
