"""What tells a passage that explains an API from one that only mentions it.

A record's `apis` says which pairs to describe and nothing else: "other APIs" are those in the text.
"""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ilk.apis.attributes import THREAD_ATTRIBUTES, thread_attributes
from ilk.apis.mentions import Mention, Place
from ilk.apis.names import dotted, last_part, words_of
from ilk.apis.passages import Passage
from ilk.items import Content

RAW = """prose_mentions inline_mentions code_mentions linked part_mentions in_title parts_in_title
    code_blocks instantiations subject as_example first_position in_first_sentence name_in_text
    prose_length code_length""".split()
CO_OCCURRENCE = """others_in_prose others_in_code other_mentions others_in_title share_of_mentions
    own_sentences other_sentences sentence_similarity""".split()
ATTRIBUTES = [*THREAD_ATTRIBUTES, "in_tags", "in_question", "in_answer", "answer_code"]
EXTENSION = "methods method_in_title overlap_with_thread similarity_to_thread".split()
FEATURES = [*RAW, *CO_OCCURRENCE, *ATTRIBUTES, *EXTENSION]

_SENTENCE_END = re.compile(r"[.!?]\s|\n\n")
_WORD = re.compile(r"[a-z]{3,}")
_SUBJECT_BEFORE = re.compile(r"(?:\A|[.!?:\n]\s*)(?:(?:The|An?|Each|This|Every) )?`*\Z")
_VERB_AFTER = re.compile(
    r"[`()s]* (?:class |interface |object |method |function )?"
    r"(?:is|are|can|has|have|will|may|must|[a-z]{2,}[^su\W]s)\b"
)
_EXAMPLE_BEFORE = re.compile(
    r"(?:such as|for example|for instance|e\.g\.|like|see(?: also)?)[^.]*\Z"
)
_LOOK_BACK = 60


class Describer:
    """Describes the pairs of one passage, working out what they share once."""

    def __init__(
        self, content: Content, passage: Passage, mentions: dict[int, list[Mention]]
    ) -> None:
        self._content, self._passage, self._mentions = content, passage, mentions
        self._text, self._lowered = passage.text, passage.prose.lower()
        self._ends = [match.end() for match in _SENTENCE_END.finditer(passage.text)]
        self._sentences = {api: self._sentences_of(found) for api, found in mentions.items()}
        self._apis_at = Counter(p for found in mentions.values() for p in {m.place for m in found})
        self._total = sum(map(len, mentions.values()))

    def describe(self, api: int, name: str, members: Sequence[int]) -> list[float]:
        """In the order of FEATURES. The last two need the whole index, and are left at 0."""
        own, simple = self._mentions.get(api, []), last_part(dotted(name))
        values = self._raw(own, simple) | self._co_occurrence(api, own)
        if self._content.kind == "question":
            values |= self._thread_attributes | self._pair_attributes(own, simple)
        else:
            values |= self._extension(simple, members)
        return [float(values.get(feature, 0)) for feature in FEATURES]

    def _raw(self, own: list[Mention], simple: str) -> dict[str, float]:
        text, places = self._text, Counter(mention.place for mention in own)
        placed = [m for m in own if m.stop]
        in_prose = [m for m in placed if m.place != Place.BLOCK]
        parts, title = words_of(simple) or [simple], self._passage.title.lower()
        counts = [self._lowered.count(part) for part in parts]
        made = sum(text.endswith(("new ", "= "), 0, m.start) for m in placed)
        examples = sum(bool(self._before(_EXAMPLE_BEFORE, m)) for m in in_prose)
        return {
            "prose_mentions": math.log1p(places[Place.PROSE]),
            "inline_mentions": math.log1p(places[Place.INLINE]),
            "code_mentions": math.log1p(places[Place.BLOCK]),
            "linked": bool(places[Place.LINK]),
            "part_mentions": math.log1p(sum(counts) / len(parts)),
            "in_title": bool(places[Place.TITLE]) or simple.lower() in title.replace(" ", ""),
            "parts_in_title": sum(part in title for part in parts) / len(parts),
            "code_blocks": math.log1p(len(self._passage.blocks)),
            "instantiations": math.log1p(made),
            "subject": math.log1p(sum(map(self._is_subject, in_prose))),
            "as_example": examples / max(len(in_prose), 1),
            "first_position": placed[0].start / len(text) if placed else 1,
            "in_first_sentence": simple.lower() in self._passage.summary.lower().replace(" ", ""),
            "name_in_text": math.log1p(1000 * min(counts) / (len(self._lowered) + 200)),
            "prose_length": math.log1p(len(self._lowered) / 100),
            "code_length": math.log1p(sum(b - a for a, b in self._passage.blocks) / 100),
        }

    def _co_occurrence(self, api: int, own: list[Mention]) -> dict[str, float]:
        others = self._apis_at - Counter({mention.place for mention in own})
        mine, count = self._sentences.get(api, set()), len(self._ends) + 1
        named = set().union(*(self._sentence_words[number] for number in mine))
        inside = Counter(word for number in mine for word in self._sentence_words[number])
        shared = sum(self._word_sentences[word] > inside[word] for word in named)
        return {
            "others_in_prose": math.log1p(others[Place.PROSE] + others[Place.INLINE]),
            "others_in_code": math.log1p(others[Place.BLOCK]),
            "other_mentions": math.log1p(self._total - len(own)),
            "others_in_title": bool(others[Place.TITLE]),
            "share_of_mentions": len(own) / max(self._total, 1),
            "own_sentences": len(mine) / count,
            "other_sentences": len(self._naming_sentences - mine) / count,
            "sentence_similarity": shared / max(len(named), 1),
        }

    @cached_property
    def _thread_attributes(self) -> dict[str, float]:
        return thread_attributes(self._content, self._passage)

    def _pair_attributes(self, own: list[Mention], simple: str) -> dict[str, float]:
        answered = [m for m in own if m.stop > self._passage.answers]
        in_code = sum(mention.place == Place.BLOCK for mention in answered)
        return {
            "in_tags": simple.lower() in self._content.tags,
            "in_question": math.log1p(len(own) - len(answered)),
            "in_answer": math.log1p(len(answered) - in_code),
            "answer_code": math.log1p(in_code),
        }

    def _extension(self, simple: str, members: Sequence[int]) -> dict[str, float]:
        called = set(re.findall(rf"(?i:{re.escape(simple)})\w*[.#](\w+)\(", self._text))
        titled = any(m.place == Place.TITLE for api in members for m in self._mentions[api])
        return {"methods": math.log1p(max(len(members), len(called))), "method_in_title": titled}

    def _before(self, pattern: re.Pattern[str], mention: Mention) -> re.Match[str] | None:
        return pattern.search(self._text, max(0, mention.start - _LOOK_BACK), mention.start)

    def _is_subject(self, mention: Mention) -> bool:
        return bool(
            _VERB_AFTER.match(self._text, mention.stop) or self._before(_SUBJECT_BEFORE, mention)
        )

    def _sentences_of(self, mentions: list[Mention]) -> set[int]:
        in_prose = (m for m in mentions if m.place in (Place.PROSE, Place.INLINE))
        return {bisect_right(self._ends, mention.start) for mention in in_prose}

    @cached_property
    def _naming_sentences(self) -> set[int]:
        return set().union(*self._sentences.values())

    @cached_property
    def _sentence_words(self) -> list[set[str]]:
        bounds = zip([0, *self._ends], [*self._ends, len(self._text)], strict=True)
        return [set(_WORD.findall(self._text[a:b].lower())) for a, b in bounds]

    @cached_property
    def _word_sentences(self) -> Counter[str]:
        return Counter(word for words in self._sentence_words for word in words)
