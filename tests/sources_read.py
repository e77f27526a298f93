"""Reading a source the way the store does, without a store."""

import pickle
from dataclasses import dataclass
from pathlib import Path

from ilk.items import Content
from ilk.sources.base import Planning, Report, SourceOptions
from ilk.sources.open import open_sources


@dataclass
class Reading:
    contents: list[Content]
    report: Report
    parts: int

    @property
    def items(self):
        return {content.key: content for content in self.contents if content.kind != "repo"}

    @property
    def left_out(self):
        return {e: why for why, entry in self.report.left_out.items() for e in entry.examples}


def write(folder, files):
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def source_at(path, **options):
    [source] = open_sources(str(path), SourceOptions(**options))
    return source


def read(path, keep=(), **options):
    """Only a file needs scratch space, which is then made beside it."""
    report, scratch = Report(), Path(f"{path}.scratch")
    planning = Planning(report, set(keep).__contains__, map, scratch, scratch)
    parts = [pickle.loads(pickle.dumps(p)) for p in source_at(path, **options).parts(planning)]
    return Reading([content for part in parts for content in part.read(report)], report, len(parts))
