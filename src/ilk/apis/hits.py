"""From ranked pairs to what users read: signatures, passages and examples."""

from functools import cache

import msgspec
import numpy as np

from ilk.apis.columns import Source
from ilk.apis.entries import Entry
from ilk.apis.examples import example_at
from ilk.apis.guide import Guide
from ilk.apis.matching import Match
from ilk.apis.passages import Passage, entry_passage, other_passage
from ilk.apis.ranking import Pairs
from ilk.apis.results import ApiHit
from ilk.items import Content
from ilk.search.snippets import Snipper, Texts
from ilk.store.lookup import items_at, rounded
from ilk.store.snapshot import Snapshot

# A snippet is looked for in this much of a passage.
_SEARCHED = 5000
_decode_entry = msgspec.msgpack.Decoder(Entry).decode


class Presenter:
    """Reads each item and passage once, however many hits show it."""

    def __init__(self, snapshot: Snapshot, match: Match) -> None:
        self._snapshot, self._match, self._guide = snapshot, match, match.guide
        self._snipper = Snipper(match.query, match.idf)
        self._content = cache(snapshot.content)
        self._passage = cache(self._read_passage)
        self._about = cache(self._describe_api)

    def hits(self, pairs: Pairs) -> list[ApiHit]:
        guide = self._guide
        passages, apis = guide["pair_passages"][pairs.numbers], guide["pair_apis"][pairs.numbers]
        hits = items_at(
            self._snapshot,
            guide["rows"][passages],
            ApiHit,
            score=rounded(pairs.scores),
            relevance=rounded(guide["relevance"][pairs.numbers]),
            api=[guide.name(api) for api in apis.tolist()],
        )
        shown = np.stack([apis, passages, guide["uses"][pairs.numbers]], axis=1).tolist()
        for hit, (api, passage, use) in zip(hits, shown, strict=True):
            hit.signature, hit.summary, hit.api_url, hit.example = self._about(api)
            self._show_passage(hit, passage, use)
        return hits

    def _show_passage(self, hit: ApiHit, number: int, use: int) -> None:
        content, passage = self._passage(number)
        hit.title = hit.title or passage.title
        hit.url = _address(content, passage)
        section = passage.entry.name if passage.entry else passage.title
        hit.section = section if section != hit.title else ""
        if content.kind == "code" and passage.entry:
            hit.line = content.text.count("\n", 0, passage.start) + 1
        prose = " ".join(passage.prose[:_SEARCHED].replace("`", "").split())
        snippet = self._snipper.snippet(Texts(Content(key="", kind="doc", title="", text=prose)))
        hit.snippet, hit.highlights = snippet.text, snippet.highlights
        hit.example = example_at(passage, use) or hit.example

    def _describe_api(self, api: int) -> tuple[str, str, str, str]:
        """The signature, summary and address of the overload nearest the question; an example."""
        guide = self._guide
        shown, use = guide["examples"][api].tolist()
        example = example_at(self._passage(shown)[1], use) if shown >= 0 else ""
        pairs = guide.file.ragged("pairs_of_api").row(api)
        entries = guide["pair_passages"][pairs[guide["is_own"][pairs]]]
        if not len(entries):
            return "", "", "", example
        content, passage = self._passage(int(entries[np.argmax(self._match.closeness[entries])]))
        signature = passage.entry.signature if passage.entry else ""
        return signature, passage.summary, _address(content, passage), example

    def _read_passage(self, number: int) -> tuple[Content, Passage]:
        guide: Guide = self._guide
        content = self._content(int(guide["rows"][number]))
        if guide["sources"][number] == Source.ENTRY:
            entry = _decode_entry(guide.file.ragged("entries").row(number).data)
            return content, entry_passage(content, entry)
        return content, other_passage(content, int(guide["starts"][number]))


def _address(content: Content, passage: Passage) -> str:
    return f"{content.url}#{passage.anchor}" if passage.anchor and content.url else content.url
