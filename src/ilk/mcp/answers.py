"""Results as short text, each with the id and the line that lead on to more."""

from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import TYPE_CHECKING

from ilk.escaping import for_terminal, one_line
from ilk.items import FullItem, Hit, in_reading_order

if TYPE_CHECKING:
    from ilk.apis.results import ApiAnswer, ApiHit
    from ilk.families.results import Family
    from ilk.search.results import Page
    from ilk.store.status import Status

MEMBERS_LISTED, ORIGINS_LISTED = 4, 100
# A paragraph is one line, and so is a minified file.
LINE_CHARACTERS, ITEM_CHARACTERS = 2_000, 30_000


def page(found: Page) -> str:
    note = f"Searched for: {one_line(found.corrected)}\n" if found.corrected else ""
    return note + hits(found.hits)


def hits(found: Sequence[Hit]) -> str:
    return "\n".join(map(_hit, found)) or "Nothing matches."


def item(shown: FullItem, first: int, count: int) -> str:
    lines = ("\n".join(_posts(shown)) or shown.text).removesuffix("\n").split("\n")
    written = [" | ".join(map(one_line, filter(None, (shown.id, shown.title, shown.url))))]
    size = 0
    for number, line in enumerate(lines[first - 1 : first - 1 + count], first):
        cut = " [line cut]" * (len(line) > LINE_CHARACTERS)
        written.append(f"{number}\t{for_terminal(line[:LINE_CHARACTERS].rstrip())}{cut}")
        if (size := size + len(written[-1])) > ITEM_CHARACTERS:
            break
    following = first + len(written) - 1
    if first > len(lines):
        written.append(f"[It ends at line {len(lines)}.]")
    elif following <= len(lines):
        written.append(f"[{len(lines)} lines in all. For more, give line={following}.]")
    return "\n".join(written)


def family(found: Family) -> str:
    if not found.rank:
        return f"{one_line(found.members[0].id)} has no copy."
    lines = [
        f"{found.rank}. {one_line(found.name)} | family {found.id} | {found.size} members, "
        f"{found.version_count} versions | merging saves {found.figures['lines_saved']:.0f} lines"
    ]
    for number, member in enumerate(found.members):
        likeness = f"{member.score:.2f} like it" if number else "the reference"
        lines.append("  " + " | ".join([_place(member), likeness, *member.marks]))
    if found.size > len(found.members):
        lines.append(f"  and {found.size - len(found.members)} more")
    return "\n".join(lines)


def apis(found: Sequence[ApiHit]) -> str:
    from ilk.apis.results import by_api

    return "\n\n".join(map(_api, by_api(found))) or "No API matches. Try `search`."


def status(found: Status) -> str:
    largest = sorted(found.origins, key=lambda origin: -origin.items)
    lines = [", ".join(f"{count} {kind}" for kind, count in found.kinds.items()) or "No items."]
    lines += [f"{one_line(o.name)} | {o.format} | {o.items}" for o in largest[:ORIGINS_LISTED]]
    if more := len(largest[ORIGINS_LISTED:]):
        lines.append(f"and {more} more origins")
    return "\n".join(lines)


def _place(hit: Hit) -> str:
    return one_line(hit.id) + (f" | line {hit.line}" if hit.line else "")


def _hit(hit: Hit) -> str:
    title = [one_line(hit.title)] * (hit.title not in ("", hit.key))
    head = " | ".join([_place(hit), *title, f"score {hit.score:.2f}"])
    return f"{head}\n{indent(for_terminal(hit.snippet), '  ')}".rstrip()


def _api(found: ApiAnswer) -> str:
    lines = [*map(one_line, filter(None, (found.signature, found.summary)))]
    if found.example:
        lines += ["Example:", indent(for_terminal(found.example), "  ")]
    for hit in (*found.docs, *found.threads):
        lines.append(f"See {_place(hit)} | {one_line(hit.title)}")
    return f"{one_line(found.api)}\n" + indent("\n".join(lines), "  ")


def _posts(thread: FullItem) -> Iterator[str]:
    from ilk.text.html import post_text

    for number, post in enumerate(in_reading_order(thread.posts)):
        role = "Accepted answer" if post.accepted else "Answer" if number else "Question"
        facts = (role, f"score {post.score}", post.author, post.licence)
        yield f"## {' | '.join(filter(None, facts))}\n{post_text(post.html)}"
