"""Find files of the index that are not as they were written, and make way for their repair."""

from collections.abc import Set
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ilk.errors import DamagedError
from ilk.store.arrayfile import ArrayFile
from ilk.store.files import UNFINISHED, delete
from ilk.store.manifest import DERIVED, MODELS, NOTES, SEGMENTS, Manifest, read_manifest


class Problem(Struct):
    file: str
    cause: str
    origins: list[str]
    cure: str


class Checked(Struct):
    ok: bool
    files: int
    problems: list[Problem]


def check(folder: Path) -> Checked:
    manifest = read_manifest(folder)
    owners = _owners(folder, manifest)
    made = [*_files_in(folder / DERIVED), *_files_in(folder / MODELS)]
    problems = [
        Problem(str(path), cause, *_cure(manifest, sources))
        for path, sources in owners.items()
        if (cause := _damage(path, thorough=True))
    ]
    problems += [
        Problem(str(path), cause, [], "Delete it; ilk makes it again, or train or embed again.")
        for path in made
        if (cause := _damage(path, thorough=True)) and path.exists()
    ]
    if lost := [id for id, source in manifest.sources.items() if not source.stamp]:
        problems.append(
            Problem(str(folder), "lost items to earlier damage", *_cure(manifest, lost))
        )
    if problems and read_manifest(folder) != manifest:
        return check(folder)
    return Checked(not problems, len(owners) + len(made), problems)


def without_damaged(folder: Path, manifest: Manifest, suspects: Set[str]) -> Manifest:
    """Drop damaged files, and clear their sources' stamps so that those are read again.

    Every file is opened, but only those of the suspect sources are read through.
    """
    damaged = {
        path.name: sources
        for path, sources in _owners(folder, manifest).items()
        if _damage(path, thorough=not suspects.isdisjoint(sources))
    }
    delete(path for path in _files_in(folder / DERIVED) if _damage(path, thorough=bool(suspects)))
    sources = dict(manifest.sources)
    for id in {id for ids in damaged.values() for id in ids} & sources.keys():
        sources[id] = replace(sources[id], stamp="", notes="")
    segments = [entry for entry in manifest.segments if entry.name not in damaged]
    return replace(manifest, sources=sources, segments=segments)


def _owners(folder: Path, manifest: Manifest) -> dict[Path, list[str]]:
    owners = {folder / SEGMENTS / entry.name: entry.sources for entry in manifest.segments}
    for id, source in manifest.sources.items():
        if source.notes:
            owners.setdefault(folder / NOTES / source.notes, []).append(id)
    return owners


def _files_in(folder: Path) -> list[Path]:
    return [p for p in folder.rglob("*") if p.is_file() and not p.name.startswith(UNFINISHED)]


def _damage(path: Path, *, thorough: bool) -> str:
    try:
        file = ArrayFile.open(path)
    except FileNotFoundError:
        return "is missing"
    except DamagedError as error:
        return str(error.args[1])
    return "has been altered" if thorough and not file.is_intact() else ""


def _cure(manifest: Manifest, ids: list[str]) -> tuple[list[str], str]:
    origins = sorted({manifest.sources[id].origin for id in ids if id in manifest.sources})
    return origins, f"Run `ilk index` to read again: {', '.join(origins)}."
