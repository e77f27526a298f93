import random
import zlib

import pytest
from markdown_it import MarkdownIt
from sources_read import read, write

from ilk.sources import files, folder, listing, sites
from ilk.sources.files import content_or_reason


def doc(name, text):
    return content_or_reason(name, text.encode())


def outline(content):
    return [(section.title, section.anchor, section.level) for section in content.sections]


def passages(content):
    ends = [section.start for section in content.sections[1:]] + [None]
    return [
        content.text[s.start : end].strip() for s, end in zip(content.sections, ends, strict=True)
    ]


MARKDOWN = """\
# The *ilk* [manual](x.md) #
See [docs](a/b_(c).md "title"), [the spec][Spec] and https://example.org/x.

```sh
# a comment
```
Use `__init__`
---
## Use `__init__`
## C# {#own}

[spec]: https://example.org/spec
"""


def test_markdown_keeps_its_lines_and_is_cut_at_headings():
    content = doc("a.md", MARKDOWN)
    assert (content.title, content.text) == ("The ilk manual", MARKDOWN)
    assert outline(content) == [
        ("The ilk manual", "the-ilk-manual", 1),
        ("Use __init__", "use-__init__", 2),
        ("Use __init__", "use-__init__-1", 2),
        ("C#", "own", 2),
    ]
    assert passages(content)[1] == "Use `__init__`\n---"
    links = ("x.md", "a/b_(c).md", "https://example.org/spec", "https://example.org/x")
    assert content.sections[0].links == links


def test_front_matter_gives_the_title_and_no_heading():
    content = doc("a.md", '---\n# note\ntitle: "Guide"\n---\n## Install\n')
    assert (content.title, outline(content)) == ("Guide", [("Install", "install", 2)])


def test_markdown_headings_agree_with_a_commonmark_parser():
    blocks = [
        "# one", "### three ##", "#nothing", "two\n===", "four\n---", "plain text", "    # code",
        "```\n# code\n~~~\n```", "~~~~\n# code\n~~~\n# more\n~~~~", "- item\n---", "---",
        "<!--\n# hidden\n-->", "```inline``` text", "####### seven", "a | b\n--- | ---",
    ]  # fmt: skip
    chance, parser = random.Random(3), MarkdownIt()
    for _ in range(300):
        text = "\n\n".join(["# top", *chance.choices(blocks, k=8)])
        tokens = parser.parse(text)
        opened = [n for n, token in enumerate(tokens) if token.type == "heading_open"]
        expected = [(tokens[n + 1].content, int(tokens[n].tag[1])) for n in opened]
        assert [(s.title, s.level) for s in doc("a.md", text).sections] == expected, text


def test_rst_levels_follow_the_order_of_styles():
    text = (
        "=====\n Top\n=====\n\n1. :mod:`os` -- files\n=====================\n\n"
        "`Home <https://example.org>`_\n\n----\n\n::\n\n  code\n  ----\n\nSub\n~~~\n\nNext\n====\n"
    )
    content = doc("a.rst", text)
    assert (content.title, content.text) == ("Top", text)
    assert outline(content) == [
        ("Top", "top", 1),
        ("1. os -- files", "os-files", 2),
        ("Sub", "sub", 3),
        ("Next", "next", 2),
    ]
    assert content.sections[1].links == ("https://example.org",)


def test_text_without_a_heading_is_titled_by_its_path():
    assert doc("notes/a.txt", "just words").title == "notes/a.txt"


SPHINX = f"""<title>times — Site</title><script>hidden()</script>
<div class="related" role="navigation">Next page</div><div class="body" role="main">
<section id="times"><h1><code>times</code><a class="headerlink" href="#times">¶</a></h1>
<p>Use   <a href="os.html#os.stat"><code><span>stat()</span></code></a>
 &amp; more.</p><pre><span>if</span> a &lt; b:
    <span>go()</span></pre><ul><li><p>one</p></li><li>two</li></ul>
<table><tr><th>A</th><td><p>1</p></td></tr></table>
<dl><dt id="times.Day"><em>class </em><code>Day</code>(n)</dt><dd><p>A day.</p>
<dl><dt id="times.Day.add">add(days)</dt><dd><p>Adds.</p></dd></dl><p>{"Of days. " * 30}</p>
</dd></dl><p>{"Of times. " * 30}</p></section></div><div class="footer">Copyright</div>"""


def test_a_sphinx_page_is_its_main_content_cut_at_entries():
    content = doc("times.html", SPHINX)
    assert content.title == "times"
    heading, day = ("times", "times", 1), ("class Day(n)", "times.Day", 7)
    assert outline(content) == [heading, day, ("add(days)", "times.Day.add", 7), day, heading]
    assert passages(content) == [
        "`times`\n\nUse `stat()` & more.\n\n```\nif a < b:\n    go()\n```\n\none\ntwo\n\nA | 1",
        "class Day(n)\n\nA day.",
        "add(days)\n\nAdds.",
        ("Of days. " * 30).strip(),
        ("Of times. " * 30).strip(),
    ]
    assert [section.links for section in content.sections[:2]] == [("os.html#os.stat",), ()]


JAVADOC = """<header role="banner"><nav>Overview</nav></header><main role="main">
<h1>Class Day</h1><div class="type-signature">class Day</div>
<section class="summary"><h2>Method Summary</h2>Adds days.</section>
<section class="details"><h2>Method Details</h2><ul><li><section class="detail" id="plus(long)">
<h3>plus</h3><div class="member-signature">public&nbsp;Day&nbsp;plus<wbr>(long&nbsp;n)</div>
<div class="block">Adds days.<h4>Note</h4></div></section></li></ul></section></main>"""
OLD_JAVADOC = """<title>Day (Lib)</title><div class="topNav">Overview</div>
<h2 class="title">Class Day</h2><div class="contentContainer"><div class="summary">Adds days.</div>
<div class="details"><h3>Method Detail</h3><a name="plus(long)"><!-- --></a><ul class="blockList">
<li class="blockList"><h4>plus</h4><pre>public&nbsp;Day&nbsp;plus(long&nbsp;n)</pre>
<div class="block">Adds days.</div></li></ul></div></div>"""


@pytest.mark.parametrize("page", [JAVADOC, OLD_JAVADOC], ids=["17", "8"])
def test_javadoc_members_are_sections_titled_by_their_signature(page):
    content = doc("Day.html", page)
    assert content.sections[0].title == "Class Day"
    assert outline(content)[1:] == [("public Day plus(long n)", "plus(long)", 7)]
    assert content.text.count("Adds days.") == 1
    assert "Overview" not in content.text


def test_a_page_without_a_main_heading_takes_its_title_element():
    assert doc("a.html", "<title> My\n page </title><p>Hello").title == "My page"


def test_any_soup_of_markup_gives_ordered_sections_within_the_text():
    pieces = """<h1> </h1> <h4> <pre> </pre> <dl> <dt id=a> <dd> </dl> <a href=x> <a href> <code>
        <main> <nav> </nav> <table> <td> <li> <br> <frameset> word \x05 &#5; &#x4; &#5a &# ``` #
        === [ ]( ) ` \n \n\n""".split(" ")
    pieces += ["<dt id=a>", "<a href=x>", "<a href>", "<section class=detail id=b>", "# ", " "]
    chance = random.Random(8)
    for _ in range(1500):
        name = chance.choice(["a.html", "a.html", "a.md", "a.rst"])
        content = doc(name, "Plain words. " * 9 + "".join(chance.choices(pieces, k=25)))
        starts = [section.start for section in content.sections]
        assert starts == sorted(starts)
        assert all(start <= len(content.text) for start in starts)
        assert name != "a.html" or not set(content.text) & set("\x01\x02\x03\x04\x05")


def test_deeply_nested_html_is_refused():
    assert doc("a.html", "<div>" * 200_000) == files.DEEP_PAGE
    assert doc("a.html", "<p>x<br><b>y</b>" * 10_000).text.count("y") == 10_000


def inventory(lines):
    return b"# Sphinx inventory version 2\n# Project: x\n# Version: 1\n# zlib\n" + zlib.compress(
        lines
    )


def test_a_sphinx_site_gives_its_inventory_and_loses_its_generated_pages(tmp_path):
    lines = (
        b"os.stat py:function 1 os.html#$ -\nduck typing std:term -1 terms.html#term-duck Duck\n"
    )
    pages = ["index.html", "api/search.html", "search.html", "genindex-A.html", "_static/a.js"]
    write(tmp_path / "html", dict.fromkeys(pages, "") | {"objects.inv": inventory(lines)})
    reading = read(tmp_path)
    assert set(reading.items) == {"html/index.html", "html/api/search.html"}
    assert list(reading.report.left_out) == [listing.GENERATED]
    assert reading.report.notes["inventory"] == [
        ["os.stat", "py:function", "html/os.html#os.stat"],
        ["duck typing", "std:term", "html/terms.html#term-duck"],
    ]


def test_only_a_javadoc_site_loses_its_generated_pages(tmp_path):
    pages = ["index.html", "a/Day.html", "a/class-use/Day.html", "a/package-tree.html", "search.js"]
    assert len(read(write(tmp_path, dict.fromkeys(pages, ""))).items) == 5
    assert set(read(write(tmp_path, {"element-list": "a"})).items) == set(pages[:2])


@pytest.mark.parametrize(
    "data", [inventory(b"a" * 2000), inventory(b"a b:c 1 d -")[:-6], b"<html>"]
)
def test_an_inventory_that_is_too_large_or_corrupt_is_reported(tmp_path, monkeypatch, data):
    monkeypatch.setattr(sites, "MAX_INVENTORY_BYTES", 1000)
    assert read(write(tmp_path, {"objects.inv": data})).left_out == {
        "objects.inv": folder.BAD_INVENTORY
    }
