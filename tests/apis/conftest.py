"""Small sites, laid out as Sphinx and Javadoc lay them out, and a dump of threads about them."""

import zlib

import pytest
from dumps import answer, posts_xml, question

from ilk import Index


def sphinx_entry(name, signature, description):
    return f'<dl class="py"><dt id="{name}">{signature}</dt><dd>{description}</dd></dl>'


def sphinx_page(anchor, title, *parts):
    return (
        '<div role="navigation">Previous topic: carousels</div><div role="main">'
        f'<section id="{anchor}"><h1>{title}</h1>{"".join(parts)}</section></div>'
    )


INVENTORY = b"""\
disk py:module 0 disk.html#module-$ -
disk.erase py:function 1 disk.html#$ -
disk.wipe py:function 1 disk.html#$ -
disk.clone py:function 1 disk.html#$ -
disk.Archive py:class 1 disk.html#$ -
disk.Archive.unpack py:method 1 disk.html#$ -
backups std:label -1 guide.html#$ Backups
"""
SPHINX = {
    "objects.inv": b"# Sphinx inventory version 2\n# Project: x\n# Version: 1\n# zlib\n"
    + zlib.compress(INVENTORY),
    "disk.html": sphinx_page(
        "module-disk",
        "disk — Storage",
        "<p>Tools for storage.</p>",
        sphinx_entry("disk.erase", "disk.erase(path)", "<p>Delete a file. It is gone then.</p>"),
        sphinx_entry(
            "disk.wipe", "disk.wipe(path)", "<p>Deprecated since 2.</p><p>Delete a file.</p>"
        ),
        sphinx_entry("disk.clone", "disk.clone(source, target)", "<p>Copy a folder.</p>"),
        sphinx_entry(
            "disk.Archive",
            "class disk.Archive(path)",
            "<p>A compressed bundle.</p>"
            + sphinx_entry("disk.Archive.unpack", "unpack(to)", "<p>Extract every member.</p>"),
        ),
    ),
    "guide.html": sphinx_page(
        "guide",
        "Guide",
        '<section id="backups"><h2>Making backups</h2><p><a href="disk.html#disk.clone">'
        "<code>clone()</code></a> copies a folder with all that it holds.</p>"
        "<pre>import disk\n\nplace = 'usb'\ndisk.clone('work', place)</pre></section>",
        '<section id="bundles"><h2>Bundles</h2>'
        "<pre>bundle = disk.Archive('a.zip')\nbundle.unpack('here')</pre></section>",
    ),
}


def javadoc_page(name, description, members=()):
    package, _, simple = name.rpartition(".")
    details = "".join(
        f'<li><section class="detail" id="{anchor}"><h3>{anchor}</h3>'
        f'<div class="member-signature">{signature}</div><div class="block">{text}</div>'
        "</section></li>"
        for anchor, signature, text in members
    )
    return f"java.base/{name.replace('.', '/')}.html", (
        f'<main role="main"><div class="sub-title">Package {package}</div><h1>Class {simple}</h1>'
        f'<div class="type-signature">public class {simple}</div><div class="block">{description}'
        f'</div><section class="details"><ul>{details}</ul></section></main>'
    )


JAVADOC = dict(
    [
        ("element-list", "java.util\njava.sql\n"),
        javadoc_page(
            "java.util.List",
            'An ordered collection. It may hold a <a href="Date.html">Date</a>.',
            [
                ("add(E)", "boolean add(E e)", "Appends an element to the end."),
                ("add(int,E)", "void add(int index, E e)", "Inserts an element at a position."),
                ("clear()", "void clear()", "Removes everything."),
            ],
        ),
        javadoc_page("java.util.Date", "An instant.", [("after(Date)", "after(Date d)", "Tests.")]),
        javadoc_page("java.sql.Date", "A day in a database."),
    ]
)

EXPLANATION = (
    "<p><code>List</code> is an interface for ordered collections. A <code>List</code> keeps "
    "duplicates, and you can reach each element by its position.</p>"
    "<pre><code>List&lt;String&gt; names = make();\nnames.add(name);</code></pre>"
)
THREADS = posts_xml(
    question(1, "How does a List work?", Tags="<java>", Score=50, AcceptedAnswerId=2),
    answer(2, 1, EXPLANATION, Score=70),
    question(3, "Shopping", "<p>List the things to buy. My list is long.</p>", Tags="<java>"),
    question(4, "Columns", "<pre>import java.sql.Date;\nDate day = read();</pre>", Tags="<java>"),
    question(5, "Clocks", "<p>Is a <code>Date</code> mutable?</p>", Tags="<java>"),
)


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    """An index of the origins `sphinx`, `javadoc` and `threads`, which no test may change."""
    folder = tmp_path_factory.mktemp("library")
    origins = {"sphinx": SPHINX, "javadoc": JAVADOC, "threads": {"Posts.xml": THREADS}}
    for origin, files in origins.items():
        for name, data in files.items():
            path = folder / origin / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
    index = Index(folder / "index")
    index.index([folder / origin for origin in origins])
    return index
