"""Small dumps in the real formats."""

import zlib
from xml.sax.saxutils import escape, quoteattr

import py7zr


def revision(text, day=1, user="Ann", minor=False, model=None, id=None, parent=None):
    return (
        f"<revision><id>{id or day}</id>"
        + (f"<parentid>{parent}</parentid>" if parent else "")
        + f"<timestamp>2020-01-{day:02}T00:00:00Z</timestamp>"
        + f"<contributor><username>{user}</username></contributor>{'<minor/>' * minor}"
        + (f"<model>{model}</model>" if model else "")
        + f'<text xml:space="preserve">{escape(text)}</text></revision>\n'
    )


def page(title, *revisions, id=None, redirect=None):
    """Each revision is its text, or what `revision` gives."""
    spaces = {"Module": 828, "Modul": 828, "Template": 10, "Vorlage": 10}
    body = "".join(r if r.startswith("<revision>") else revision(r) for r in revisions)
    return (
        f"<page>\n<title>{escape(title)}</title>\n<ns>{spaces.get(title.partition(':')[0], 0)}</ns>"
        f"\n<id>{id or 1 + zlib.crc32(title.encode()) % 10**8}</id>\n"
        + (f"<redirect title={quoteattr(redirect)} />" if redirect else "")
        + f"{body}</page>\n"
    )


def wiki_xml(*pages, dbname="xxwiki", language="en", template="Template", module="Module"):
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">\n'
        f"<siteinfo><dbname>{dbname}</dbname><base>https://{dbname}.example.org/wiki/Main</base>"
        f'<namespaces><namespace key="10">{template}</namespace>'
        f'<namespace key="828">{module}</namespace></namespaces></siteinfo>\n'
        f"{''.join(pages)}</mediawiki>\n"
    )


def row(**attributes):
    pairs = " ".join(f"{name}={quoteattr(str(value))}" for name, value in attributes.items())
    return f"  <row {pairs} />\n"


def question(id, title="Why?", body="<p>So.</p>", **more):
    return row(Id=id, PostTypeId=1, Title=title, Body=body, **more)


def answer(id, parent, body="<p>Thus.</p>", **more):
    return row(Id=id, PostTypeId=2, ParentId=parent, Body=body, **more)


def table_xml(name, *rows):
    return f'<?xml version="1.0" encoding="utf-8"?>\n<{name}>\n{"".join(rows)}</{name}>'


def posts_xml(*rows):
    return table_xml("posts", *rows)


def archive(path, filters=None, **tables):
    with py7zr.SevenZipFile(path, "w", filters=filters) as file:
        for name, text in tables.items():
            file.writestr(text, f"{name}.xml")
    return path
