"""Commands that keep running, and answer people, programs and agents."""

import os
import sys
from typing import Annotated

import typer

from ilk.cli.app import IndexPath, app, open_index
from ilk.cli.output import complain
from ilk.errors import needs_extra


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="P", help="The port; 0 for any free one.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str,
        typer.Option(
            envvar="ILK_TOKEN",
            metavar="SECRET",
            show_default=False,
            help="Ask every request for this. The variable keeps it out of process lists.",
        ),
    ] = "",
    index: IndexPath = None,
) -> None:
    """Serve the index as a web page and as REST, read-only."""
    _stay_offline()
    from ilk.web import running

    opened, listener = open_index(index, read_only=True), running.listen(host, port, token.strip())
    complain(f"serving {opened.path} at {running.address_of(listener)} (Ctrl-C stops it)")
    running.serve(opened, listener, token.strip())
    # Nothing is being written, and an ordinary exit would wait for any clustering to finish.
    sys.stderr.flush()
    os._exit(0)


@app.command()
def mcp(index: IndexPath = None) -> None:
    """Serve the index to an agent over MCP on standard input and output, read-only."""
    _stay_offline()
    with needs_extra("mcp", "`ilk mcp`"):
        from ilk.mcp.server import make_server

    make_server(lambda: open_index(index, read_only=True)).run("stdio")


def _stay_offline() -> None:
    """No request may cause a download, not even of a model that the index was embedded with."""
    os.environ["HF_HUB_OFFLINE"] = "1"
