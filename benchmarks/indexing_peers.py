"""Build and save a peer's index, in a process of its own so that it is measured as ilk is."""

import argparse
from collections.abc import Iterator
from pathlib import Path


def texts_of_folder(folder: Path) -> Iterator[str]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return (path.read_text("utf-8", "replace") for path in files)


def texts_of_dump(posts: Path) -> Iterator[str]:
    """One text a thread, by lxml and selectolax."""
    from lxml import etree
    from selectolax.lexbor import LexborHTMLParser

    threads: dict[str, list[str]] = {}
    for _, row in etree.iterparse(posts, tag="row"):
        pieces = threads.setdefault(row.get("ParentId") or row.get("Id"), [])
        pieces += [row.get("Title", ""), row.get("Tags", "")]
        pieces.append(LexborHTMLParser(row.get("Body", "")).text())
        row.clear()
        row.getparent().remove(row)
    while threads:
        yield " ".join(threads.popitem()[1])


def build_bm25s(texts: Iterator[str], out: Path) -> None:
    import bm25s
    import Stemmer

    tokens = bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("english"), show_progress=False)
    peer = bm25s.BM25()
    peer.index(tokens, show_progress=False)
    peer.save(out)


def build_tantivy(texts: Iterator[str], out: Path) -> None:
    import tantivy

    schema = tantivy.SchemaBuilder()
    schema.add_text_field("text", tokenizer_name="en_stem", index_option="freq")
    out.mkdir(parents=True)
    writer = tantivy.Index(schema.build(), path=str(out)).writer(heap_size=1 << 30)
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()


PEERS = {"bm25s": build_bm25s, "tantivy": build_tantivy}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("source", type=Path, help="a folder of files, or a Posts.xml")
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    read = texts_of_folder if given.source.is_dir() else texts_of_dump
    PEERS[given.peer](read(given.source), given.out)
