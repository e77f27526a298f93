"""Build what queries need at each commit, so that no query has to wait for it."""

from ilk.meaning.shards import erase_removed
from ilk.meaning.space import concept_space
from ilk.store.snapshot import Snapshot
from ilk.words import preparing as words


def prepare(snapshot: Snapshot) -> None:
    erase_removed(snapshot)
    concept_space(snapshot)
    words.prepare(snapshot)
