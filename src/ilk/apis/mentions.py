"""Which APIs a passage names, in prose, code and links. Short names are resolved from context."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from ilk.apis.catalogue import Catalogue
from ilk.apis.entries import Sort
from ilk.apis.names import NAME, dotted, is_coined, last_part, owner_of, suffixes
from ilk.apis.passages import Passage
from ilk.items import Content


class Place(IntEnum):
    TITLE, PROSE, INLINE, BLOCK, LINK = range(5)


class Mention(NamedTuple):
    """`start` and `stop` are offsets in the passage's text; a title or a link has none."""

    api: int
    place: Place
    start: int = 0
    stop: int = 0


# Only what could be a name is matched in prose: it has a capital, a dot, an underscore or a call.
_IN_PROSE = re.compile(
    rf"`([^`\n]++)`|(?<![\w$.])(?=[A-Z]|[a-z$]*+(?:[A-Z\d_(]|(?:\.|::|\#)[A-Za-z_]))({NAME})"
)
_IN_CODE = re.compile(rf"""(?:\/\/|(?<!\S)\#)\ .*|"[^"\n]*+"|'[^'\n]*+'|(?<![\w$])({NAME})""")
_TYPED = re.compile(
    r"\b([A-Z]\w*+)(?:<[^;=()\n]*>)?+ +([a-z]\w*+)\s*+[=;,):]"
    r"|\b(\w++) *+= *+(?:new +)?([\w.]++)[(<]"
    r"|\bimport ([\w.]++) as (\w++)"
)
_FROM_IMPORT = re.compile(r"\bfrom ([\w.]++) import \(?([\w, ]++)")
_SENTENCE_START = re.compile(r"(?:\A|[.!?:\n|*-])\W{0,3}\Z")
# Elsewhere a type is written with its module, or called, so a lone `Name` is likelier a word.
_WRITES_TYPES_BARE = frozenset({"java", "csharp", "rust", "typescript"})
_WORD = re.compile(r"[a-z][a-z+#]*")


class Linker:
    """The catalogue, arranged for looking up names as people write them."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.candidates = catalogue.by_suffix()
        self.paths = catalogue.paths()
        self.owners = [owner_of(path) for path in self.paths]
        self.numbers = {path: number for number, path in enumerate(self.paths)}
        self.numbers |= {name: number for number, name in enumerate(catalogue.names)}

    def declared(self, name: str) -> int | None:
        """The API that a record means by a name in its `apis`."""
        only = self.candidates.get(dotted(name), [])
        return self.numbers.get(name, only[0] if len(only) == 1 else None)

    def linked(self, name: str) -> int | None:
        return next((self.numbers[s] for s in suffixes(name) if s in self.numbers), None)


class Context:
    """What an item says about which APIs it means: its imports, links, entries and language."""

    def __init__(self, linker: Linker, content: Content, passages: Sequence[Passage]) -> None:
        self._linker, self._catalogue = linker, linker.catalogue
        self.declared = [api for api in map(linker.declared, content.apis) if api is not None]
        self._certain: set[int] = set()
        self._scopes: set[str] = set()
        self._aliases: dict[str, str] = {}
        self._languages = {content.language, *map(str.lower, content.tags)}
        self._languages.update(_WORD.findall(content.title.lower()))
        self._resolved: dict[tuple[str, bool, str], int | None] = {}
        self._learn(self.declared)
        self._learn(linker.numbers.get(p.entry.name) for p in passages if p.entry)
        self._learn(map(linker.linked, {name for p in passages for name in p.linked}))
        sources = [content.text] if content.kind == "code" else [p.text for p in passages]
        for text in sources:
            self._read_imports(text)
        self._languages.discard("")

    def mentions(self, passage: Passage) -> dict[int, list[Mention]]:
        """The mentions of each API, in the order of the text."""
        own = dotted(passage.entry.name) if passage.entry else ""
        aliases = self._aliases | _variables(passage.code)
        found = defaultdict(list)
        for written, place, start, stop, is_plain in _written_names(passage):
            head, dot, rest = written.partition(".")
            is_whole = dot and written in self._linker.numbers
            if head in aliases and not is_whole and (dot or last_part(aliases[head]) == head):
                written = aliases[head] + dot + rest
            for api in self._apis_in(written, is_plain, own):
                found[api].append(Mention(api, place, start, stop))
        for linked in map(self._linker.linked, passage.linked):
            if linked is not None:
                found[linked].append(Mention(linked, Place.LINK))
        return found

    def _learn(self, apis: Iterable[int | None]) -> None:
        for api in apis:
            if api is not None and api not in self._certain:
                self._certain.add(api)
                self._scopes.update((self._linker.paths[api], self._linker.owners[api]))
                self._languages.add(self._catalogue.languages[api])

    def _read_imports(self, text: str) -> None:
        if "import " not in text:
            return
        imported = re.findall(r"\bimport (?:static )?([\w.]*\w)", text)
        for module, names in _FROM_IMPORT.findall(text):
            own = {name: f"{module}.{name}" for name in re.findall(r"\w+", names)}
            self._aliases |= own
            imported += own.values()
        self._learn(map(self._linker.numbers.get, imported))
        self._scopes.update(imported)

    def _apis_in(self, written: str, is_plain: bool, own: str) -> Iterator[int]:
        """`List.of` names the method and its type; `System.out.println`, all known parts of it."""
        while written:
            key = written, is_plain, own
            if written in self._linker.candidates:
                if key not in self._resolved:
                    self._resolved[key] = self._resolve(written, is_plain, own)
                if (api := self._resolved[key]) is not None:
                    yield api
            written, is_plain = owner_of(written), True

    def _resolve(self, written: str, is_plain: bool, own: str) -> int | None:
        linker, catalogue = self._linker, self._catalogue
        fitting = [
            (
                linker.paths[api] == written,
                linker.owners[api] in (own, owner_of(own)),
                api in self._certain,
                linker.owners[api] in self._scopes,
                catalogue.links[api],
                -api,
            )
            for api in linker.candidates[written]
            if self._could_mean(api, written, is_plain)
        ]
        if not fitting:
            return None
        api = -max(fitting)[-1]
        if "." in written:
            self._learn([api])
        return api

    def _could_mean(self, api: int, written: str, is_plain: bool) -> bool:
        """A plain name is one with no call after it and no backticks around it."""
        sort, owner = self._catalogue.sorts[api], self._linker.owners[api]
        if "." in written:
            return True
        if is_plain and written.islower() and "_" not in written:
            return sort == Sort.MODULE and api in self._certain
        if sort == Sort.UNKNOWN and not owner:
            return True
        if is_plain and written.isupper() and "_" not in written and sort != Sort.TYPE:
            return False
        if api in self._certain or (owner and owner in self._scopes):
            return True
        is_unique = len(self._linker.candidates[written]) == 1
        is_spoken = self._catalogue.languages[api] in self._languages
        if is_coined(written):
            return is_unique or (is_spoken and sort == Sort.TYPE)
        is_bare = not is_plain or self._catalogue.languages[api] in _WRITES_TYPES_BARE
        return is_spoken and sort != Sort.UNKNOWN and (not owner or (sort == Sort.TYPE and is_bare))


def _variables(code: Sequence[str]) -> dict[str, str]:
    """The type that each variable is declared with or made from, and the meaning of each alias."""
    found = {}
    for block in code:
        for declared, variable, assigned, maker, module, alias in _TYPED.findall(block):
            found[variable or assigned or alias] = declared or maker or module
    return found


def _written_names(passage: Passage) -> Iterator[tuple[str, Place, int, int, bool]]:
    text, at = passage.text, 0
    if not passage.entry:
        for name, _, _, _, is_plain in _in_prose(passage.title, 0, len(passage.title)):
            yield name, Place.TITLE, 0, 0, is_plain
    for start, stop in passage.blocks:
        yield from _in_prose(text, at, start)
        yield from _in_code(text, start, stop, Place.BLOCK)
        at = stop
    yield from _in_prose(text, at, len(text))


def _in_prose(text: str, start: int, stop: int) -> Iterator[tuple[str, Place, int, int, bool]]:
    for match in _IN_PROSE.finditer(text, start, stop):
        at, end = match.span()
        if match[1]:
            yield from _in_code(text, at + 1, end - 1, Place.INLINE)
        elif text.startswith("(", end):
            yield _path(match[2]), Place.PROSE, at, end, False
        elif not (match[2].istitle() and match[2].isalpha() and _opens_sentence(text, at)):
            yield _path(match[2]), Place.PROSE, at, end, True


def _in_code(
    text: str, start: int, stop: int, place: Place
) -> Iterator[tuple[str, Place, int, int, bool]]:
    for match in _IN_CODE.finditer(text, start, stop):
        if match[1]:
            at, end = match.span()
            is_marked = text.startswith("(", end) or (at, end) == (start, stop)
            yield _path(match[1]), place, at, end, not is_marked


def _opens_sentence(text: str, at: int) -> bool:
    return at == 0 or _SENTENCE_START.search(text, max(0, at - 4), at) is not None


def _path(written: str) -> str:
    return written if written.replace(".", "").isidentifier() else dotted(written)
