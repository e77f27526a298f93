"""Write seeded, synthetic MediaWiki dumps of about 6.7 KB a module from real Lua, with the truth.

A family's original is a new mix of short real statements or table fields with some words swapped,
so families share lines but no passage. Its members are versions of it: edited, renamed or
translated. FOLDER/dumps has one file a wiki; FOLDER/truth.json maps each id to its family.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from textwrap import dedent, indent
from xml.sax.saxutils import escape

import tree_sitter_lua
from tree_sitter import Language, Parser, Query, QueryCursor

from benchmarks import mutations
from benchmarks.rewording import Rewording
from ilk.text.decoding import decode

SWAPPED_SHARE, FIXED_WORDS = 0.4, 150
MAX_PIECE_LINES, MAX_PIECE_BYTES = 5, 300
# Log-normal sizes. Texts of a few lines are left out: they would be alike by chance.
MEDIAN_BYTES, SIZE_SPREAD, LEAST_BYTES, MOST_BYTES = 3200, 1.0, 600, 500_000
# Pareto family sizes: half the families are one module, and one in 800 is on every wiki.
FAMILY_SKEW = 1.0
DATA_SHARE, NEW_VERSION_SHARE, USED_SHARE = 0.2, 0.4, 0.2
_FLUSH_EVERY = 10_000
_PIECES = """
    (block [(variable_declaration) (assignment_statement) (function_call) (if_statement)
            (for_statement) (while_statement) (comment)] @statement)
    (field name: (_)) @field"""
_HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" \
xml:lang="en">
  <siteinfo>
    <sitename>{0}</sitename>
    <dbname>{0}</dbname>
    <base>https://{0}.example.org/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="828" case="first-letter">Module</namespace>
    </namespaces>
  </siteinfo>
"""
_PAGE = """  <page>
    <title>{title}</title>
    <ns>{namespace}</ns>
    <id>{id}</id>
    <revision>
      <id>{id}</id>
      <timestamp>{year}-06-01T12:00:00Z</timestamp>
      <contributor>
        <username>Editor {year}</username>
        <id>{year}</id>
      </contributor>
      <model>{model}</model>
      <text xml:space="preserve">{text}</text>
    </revision>
  </page>
"""


class Material:
    """The distinct short statements and table fields of real modules."""

    def __init__(self, folders: list[Path]) -> None:
        paths = sorted(path for folder in folders for path in folder.rglob("*.lua"))
        texts = [decode(path.read_bytes()) for path in paths]
        self.rewording = Rewording(texts, FIXED_WORDS)
        lua = Language(tree_sitter_lua.language())
        parser, cursor = Parser(lua), QueryCursor(Query(lua, _PIECES))
        pieces = defaultdict(set)
        for text in texts:
            for kind, nodes in cursor.captures(parser.parse(text.encode()).root_node).items():
                short = (node for node in nodes if len(node.text) <= MAX_PIECE_BYTES)
                pieces[kind].update("\t" * n.start_point[1] + n.text.decode() for n in short)
        self.statements, self.fields = (self._tidy(pieces[k]) for k in ("statement", "field"))
        if not self.statements or not self.fields:
            raise SystemExit("Those folders hold no .lua files with functions and tables.")
        self.donors = ["\n".join(self.statements[at::500]).replace("\1", "") for at in range(500)]
        self.donors = [donor[:1000].rpartition("\n")[0] for donor in self.donors if "\n" in donor]

    def _tidy(self, pieces: set[str]) -> list[str]:
        short = {dedent(piece) for piece in pieces if piece.count("\n") < MAX_PIECE_LINES}
        return [self.rewording.marked(indent(piece, "\t")) for piece in sorted(short)]

    def original(self, key: int, chance: random.Random) -> str:
        wanted = min(LEAST_BYTES + MEDIAN_BYTES * chance.lognormvariate(0, SIZE_SPREAD), MOST_BYTES)
        is_data = chance.random() < DATA_SHARE
        parts, size = ["return {\n" if is_data else "local p = {}\n\n"], 0
        while size < wanted:
            pieces = chance.choices(self.fields if is_data else self.statements, k=8)
            parts.append(
                ",\n".join(pieces) + ",\n"
                if is_data
                else f"function p.f{chance.randrange(9999)}(args)\n" + "\n".join(pieces) + "\nend\n"
            )
            size += len(parts[-1])
        marked = "".join(parts) + ("}" if is_data else "\nreturn p")
        return self.rewording.apply(marked.encode(), key, SWAPPED_SHARE).decode()

    def version(self, original: str, chance: random.Random) -> str:
        text = mutations.edited(original, chance.uniform(0.01, 0.15), self.donors, chance)
        disguise = chance.random()
        if disguise < 0.05:
            return mutations.renamed(text, chance)
        return mutations.translated(text, chance) if disguise < 0.25 else text


def modules(
    material: Material, count: int, wikis: int, seed: int
) -> Iterator[tuple[int, int, str]]:
    """Each module's wiki, family and text. A few wikis are large, and most are small."""
    chance, family = random.Random(seed), 0
    weights = list(accumulate(1 / (rank + 5) for rank in range(wikis)))
    while count:
        size = min(int(chance.paretovariate(FAMILY_SKEW)), wikis, count)
        homes = set(chance.choices(range(wikis), cum_weights=weights, k=size))
        homes = chance.sample(range(wikis), size) if len(homes) < size else sorted(homes)
        held = [material.original(seed << 32 | family, chance)]
        while len(held) < size:
            is_new = chance.random() < NEW_VERSION_SHARE
            held.append(material.version(held[0], chance) if is_new else chance.choice(held))
        yield from ((wiki, family, text) for wiki, text in zip(homes, held, strict=True))
        count, family = count - size, family + 1


def _pages(number: int, text: str, chance: random.Random) -> str:
    pages = [(f"Module:M{number}", 828, "Scribunto", escape(text))]
    if chance.random() < USED_SHARE:
        pages.append((f"Template:T{number}", 10, "wikitext", f"{{{{#invoke:M{number}|main}}}}"))
        pages.append((f"Article {number}", 0, "wikitext", f"{{{{T{number}}}}}"))
    year = chance.randint(2013, 2025)
    return "".join(
        _PAGE.format(title=title, namespace=space, id=3 * number + at, year=year, model=m, text=t)
        for at, (title, space, m, t) in enumerate(pages)
    )


def write_modules(real: list[Path], folder: Path, count: int, wikis: int, seed: int = 0) -> Path:
    material, chance = Material(real), random.Random(seed)
    (folder / "dumps").mkdir(parents=True)
    held = [[_HEADER.format(f"w{wiki}wiki")] for wiki in range(wikis)]
    numbers, truth = [0] * wikis, {}

    def flush(ending: str = "") -> None:
        for wiki, pages in enumerate(held):
            with (folder / "dumps" / f"w{wiki}wiki-pages-articles.xml").open("ab") as file:
                file.write("".join([*pages, ending]).encode())
            pages.clear()

    for wiki, family, text in modules(material, count, wikis, seed):
        numbers[wiki] += 1
        held[wiki].append(_pages(numbers[wiki], text, chance))
        truth[f"w{wiki}wiki:Module:M{numbers[wiki]}"] = family
        if len(truth) % _FLUSH_EVERY == 0:
            flush()
    flush("</mediawiki>\n")
    (folder / "truth.json").write_text(json.dumps(truth))
    return folder / "dumps"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, nargs="+", help="folders with real .lua files")
    parser.add_argument("folder", type=Path, help="a new folder for dumps/ and truth.json")
    parser.add_argument("--count", type=int, default=300_000)
    parser.add_argument("--wikis", type=int, default=800)
    parser.add_argument("--seed", type=int, default=0)
    dumps = write_modules(**vars(parser.parse_args()))
    print(f"{dumps}: {sum(path.stat().st_size for path in dumps.iterdir()) / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
