"""What a search needs from this package, built at each commit. The rest waits for first use."""

from ilk.store.snapshot import Snapshot
from ilk.words.lexicon import lexicon_of


def prepare(snapshot: Snapshot) -> None:
    lexicon_of(snapshot)
