"""Commands that say what has been copied, and what to merge first."""

from ilk.cli.app import AsJson, Count, IndexPath, app, open_index
from ilk.cli.output import print_json


@app.command()
def families(n: Count = 0, index: IndexPath = None, as_json: AsJson = False) -> None:
    """Group copies of the same code, most worth merging first."""
    print_json(open_index(index).families(n))
