"""One writer at a time, in a folder that is an index and nothing else."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ilk.errors import IlkError
from ilk.store.files import UNFINISHED, write_atomically
from ilk.store.manifest import MANIFEST, Manifest, read_manifest, write_manifest

_LOCK = "lock"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing(folder: Path, *, create: bool = False) -> Iterator[None]:
    """Hold the writer's lock. The system releases it if the process dies."""
    try:
        if create and not (folder / MANIFEST).exists():
            _claim(folder)
        else:
            read_manifest(folder)
        with FileLock(folder / _LOCK, timeout=0, mode=0o600):
            if not (folder / MANIFEST).exists():
                write_manifest(folder, Manifest())
            if not (folder / ".gitignore").exists():
                write_atomically(folder / ".gitignore", [b"*\n"])
            yield
    except Timeout:
        raise IlkError(
            f"another ilk is writing to {folder} and holds its lock. Try again when it is done."
        ) from None
    except OSError as error:
        cure = "Free some space" if error.errno in _NO_ROOM else "Check the folder"
        raise IlkError(
            f"cannot write the index at {folder}: {error}. The index is unchanged. "
            f"{cure} and run this again."
        ) from error


def _claim(folder: Path) -> None:
    # Cleaning up deletes files that the manifest does not list, so no others may be here.
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in folder.iterdir():
        if path.name not in (_LOCK, MANIFEST) and not path.name.startswith(UNFINISHED):
            raise IlkError(
                f"{folder} holds other files ({path.name}) and is not an index. "
                "Give --index a new or empty folder."
            )
    folder.chmod(0o700)
