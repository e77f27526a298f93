"""Verbs that find what is like one thing, and compare two."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from ilk.errors import NotFoundError
from ilk.items import Hit
from ilk.store.filters import FilterArguments, Filters, Names
from ilk.store.lookup import find, row_of
from ilk.text.languages import canonical_language
from ilk.verbs.base import Base, StrPath, check_count

if TYPE_CHECKING:
    from ilk.likeness.results import Comparison
    from ilk.likeness.subjects import Subject
    from ilk.store.snapshot import Snapshot


class Likeness(Base):
    def similar(
        self,
        id_or_file: StrPath,
        n: int = 10,
        *,
        files: bool = True,
        **filters: Unpack[FilterArguments],
    ) -> list[Hit]:
        """Find what is most like an item or a file, which is itself left out.

        Code is ranked by what it shares, prose by meaning and a repository by its topics. A hit
        that has the code pasted into it says at which `line`. Without `files`, no path is read.
        """
        from ilk.likeness import similar, subjects

        check_count(n)
        snapshot, only, name = self.snapshot(), Filters.of(**filters), os.fspath(id_or_file)
        if not (files and subjects.is_file(name)):
            return similar.similar_to_row(snapshot, _find(snapshot, name, files), only, n)
        file, itself = subjects.file_subject(name), subjects.rows_of_file(snapshot, name)
        return similar.similar_to_text(snapshot, file.text, file.language, only, n, itself)

    def similar_to_text(
        self,
        text: str,
        n: int = 10,
        *,
        language: str = "",
        origin: Names = None,
        kind: Names = None,
        tag: Names = None,
    ) -> list[Hit]:
        """Find what is most like a piece of code or prose.

        `language` is the text's own. Left out, the index's commonest languages are tried.
        """
        from ilk.likeness.similar import similar_to_text

        check_count(n)
        only = Filters.of(origin=origin, kind=kind, tag=tag)
        return similar_to_text(self.snapshot(), text, canonical_language(language), only, n)

    def compare(
        self, a: StrPath, b: StrPath, *, language: str = "", files: bool = True
    ) -> "Comparison":
        """Measure how alike two items or files are, and give their shared words and their diff.

        Two files need no index. `language` reads both as that code, whatever their names say.
        Without `files`, no path is read.
        """
        from ilk.likeness.comparing import compare
        from ilk.likeness.subjects import file_subject, indexed_subject, is_file

        snapshot: Snapshot | None = None
        sides: list[Subject] = []
        for name in (os.fspath(a), os.fspath(b)):
            if files and is_file(name):
                sides.append(file_subject(name))
            else:
                snapshot = snapshot or self._snapshot_holding(name, files)
                sides.append(indexed_subject(snapshot, _find(snapshot, name, files)))
        if language:
            sides = [replace(s, language=canonical_language(language), kind="code") for s in sides]
        return compare(sides[0], sides[1], snapshot)

    def _snapshot_holding(self, name: str, files: bool) -> "Snapshot":
        try:
            return self.snapshot()
        except NotFoundError as error:
            if files:
                raise NotFoundError(f"{name!r} is not a file, and {error}") from error
            raise


def _find(snapshot: "Snapshot", name: str, files: bool) -> int:
    row = row_of(snapshot, name) if files else find(snapshot, name)
    if row is None:
        raise NotFoundError(
            f"{name!r} is neither a file nor an item of the index. "
            "An id is ORIGIN:KEY, as `ilk search` shows it."
        )
    return row
