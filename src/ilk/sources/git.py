"""Read a checkout's history through libgit2.

The `git` program runs what a repository's configuration names (pagers, diff drivers, signature
checkers, fetches of missing objects). libgit2 does none of that, and only objects are read here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, field
from pygit2 import Commit, GitError, Oid, Repository, Tree
from pygit2.enums import FileMode, RepositoryOpenFlag

from ilk.errors import SourceError

# Git has no minor edits. A commit this wide is a reformatting, a move or an import.
SWEEPING_COMMIT_FILES = 50

_REGULAR_FILES = (FileMode.BLOB, FileMode.BLOB_EXECUTABLE)


class Revision(NamedTuple):
    id: str
    time: int


class FileHistory(Struct, array_like=True):
    first_edit: int
    modified: int
    edits: int = 0
    major_edits: int = 0
    editors: set[str] = field(default_factory=set)


class Checkout:
    """The repository that holds `folder`. Paths are relative to `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._entries_read = 0
        with self._reading():
            self._repository = Repository(str(self.folder), RepositoryOpenFlag.CROSS_FS)
            self.head = str(self._repository.head.target)
        # Without its config file, a bare repository seems to have its parent as a work tree.
        is_bare = Path(self._repository.path).resolve() == self.folder
        top = self.folder if is_bare else Path(self._repository.workdir or self.folder).resolve()
        self._subfolder = self.folder.relative_to(top) if top in self.folder.parents else None

    @property
    def is_shallow(self) -> bool:
        return bool(self._repository.is_shallow)

    @property
    def remotes(self) -> int:
        with self._reading():
            return len(list(self._repository.remotes.names()))

    def revisions(self) -> list[Revision]:
        """The commits of the current branch, by first parents, oldest first."""
        with self._reading():
            walker = self._repository.walk(self.head)
            walker.simplify_first_parent()
            return [Revision(str(commit.id), commit.commit_time) for commit in walker][::-1]

    def files_at(self, revision: str) -> dict[str, str]:
        """The blob id of each regular file in a commit. Equal ids mean equal bytes."""
        with self._reading():
            tree = self._tree_of(self._repository[revision].peel(Commit))
            return {path: str(blob) for path, blob in self._changed_files(tree, None)}

    def read(self, blob: str) -> bytes:
        with self._reading():
            return self._repository[blob].read_raw()

    def file_histories(self, budget: int) -> tuple[dict[str, FileHistory], bool]:
        """Edits of each file in the newest commits, and whether those are all the commits.

        Reading stops after about `budget` folder entries, each of which takes a microsecond or two.
        """
        limit = self._entries_read + budget
        histories: dict[str, FileHistory] = {}
        with self._reading():
            for commit in self._repository.walk(self.head):
                if self._entries_read > limit:
                    return histories, False
                if len(commit.parent_ids) <= 1:
                    self._count_edits(commit, histories)
        return histories, not self.is_shallow

    def _count_edits(self, commit: Commit, histories: dict[str, FileHistory]) -> None:
        before = self._tree_of(commit.parents[0]) if commit.parent_ids else None
        paths = [path for path, _ in self._changed_files(self._tree_of(commit), before)]
        time, editor = commit.author.time, commit.author.raw_email.decode("latin-1").lower()
        for path in paths:
            history = histories.setdefault(path, FileHistory(time, time))
            history.first_edit = min(history.first_edit, time)
            history.modified = max(history.modified, time)
            history.edits += 1
            history.major_edits += len(paths) < SWEEPING_COMMIT_FILES
            history.editors.add(editor)

    def _tree_of(self, commit: Commit) -> Tree | None:
        if self._subfolder is None:
            return commit.tree
        path = self._subfolder.as_posix()
        found = commit.tree[path] if path in commit.tree else None
        return found if isinstance(found, Tree) else None

    def _changed_files(self, after: Tree | None, before: Tree | None) -> Iterator[tuple[str, Oid]]:
        """libgit2's own diff visits every file. This one skips the folders that are equal."""
        pending = [("", after, before)] if after is not None else []
        while pending:
            folder, new, old = pending.pop()
            earlier = {entry.raw_name: entry for entry in old or ()}
            self._entries_read += len(new)
            for entry in new:
                previous = earlier.get(entry.raw_name)
                if previous is not None and previous.id == entry.id:
                    continue
                path = folder + (entry.raw_name or b"").decode(errors="replace")
                if isinstance(entry, Tree):
                    was = previous if isinstance(previous, Tree) else None
                    pending.append((f"{path}/", entry, was))
                elif entry.filemode in _REGULAR_FILES:
                    yield path, entry.id

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (GitError, KeyError, ValueError, OSError) as error:
            raise SourceError(
                f"{self.folder} has no git history that can be read ({str(error).strip()}). "
                "Use a full clone that has commits."
            ) from error
