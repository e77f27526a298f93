"""Build what queries need at each commit, so that no query has to wait for it."""

from ilk.store.snapshot import Snapshot


def prepare(snapshot: Snapshot) -> None:
    pass
