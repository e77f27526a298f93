import csv
import io
import json
import re
from html import unescape

import pytest
from lxml import html
from markdown_it import MarkdownIt
from projects import program

from ilk.reports import FORMATS, HTML_DIFFS, render

TITLE = "=1+1;<script>x</script> | [[a]] {{b}} *c* \x1b[2J"
SHOWN = TITLE.replace("\x1b", "\\x1b")


@pytest.fixture
def report(index_of):
    texts = [program(1), program(1), program(1, "'</td><img src=x>'")]
    urls = ["https://example.org/a b", "javascript:alert(1)", ""]
    records = [
        {"id": f"{n}[x]{{0}}", "title": TITLE, "text": text, "language": "python", "url": url}
        for n, (text, url) in enumerate(zip(texts, urls, strict=True))
    ]
    index = index_of(records)
    return lambda format: render(
        index.families(diffs=HTML_DIFFS), format, index.families_overview()
    )


def test_html_is_one_inert_page_with_the_diff(report):
    page = html.fromstring(report("html"))
    assert page.xpath("//summary//b/text()") == [SHOWN]
    assert not page.xpath("//script | //img | //link | //*[@src]")
    assert set(page.xpath("//@href")) == {"https://example.org/a%20b"}
    cells = [cell.text_content() for cell in page.xpath("//tr[@class='changed']/td")]
    assert cells == ["    return 0", "    return '</td><img src=x>'"]


def test_csv_has_a_row_for_each_member_and_no_formula(report):
    rows = list(csv.DictReader(io.StringIO(report("csv"))))
    assert [(r["reference"], r["version"]) for r in rows] == [
        ("true", "1"),
        ("false", "1"),
        ("false", "2"),
    ]
    assert {(row["name"], row["editors"], row["lines"]) for row in rows} == {
        (f"'{SHOWN}", "", "28")
    }


def test_markdown_renders_names_as_text(report):
    page = html.fromstring(MarkdownIt().enable("table").render(report("markdown")))
    assert page.xpath("//table[1]//td")[1].text_content() == SHOWN
    assert set(page.xpath("//@href")) == {"https://example.org/a%20b"}


def test_a_wikitable_row_has_a_cell_for_each_header(report):
    lines = report("wikitable").split("\n")
    cells = lines[4].split(" || ")
    assert len(cells) == len(lines[2].split(" !! "))
    assert unescape(cells[1]) == SHOWN
    assert not re.search(r"\[\[|\{\{|<script|javascript", lines[4])


def test_sarif_messages_escape_links_and_placeholders(report):
    results = json.loads(report("sarif"))["runs"][0]["results"]
    assert len(results) == 2
    assert r"edited copy of [records:0\[x\]{{0}}](1)." in results[1]["message"]["text"]


def test_sarif_names_files_relative_to_the_working_folder(index_of_folders, tmp_path, monkeypatch):
    files = {"a.py": program(1), "src/b c.py": "\n" + program(1), "tests/a.py": program(1)}
    index = index_of_folders({"repo": files})
    monkeypatch.chdir(tmp_path / "repo")
    scope = {"unit": "function"}
    log = json.loads(render(index.families(**scope), "sarif", index.families_overview(**scope)))
    (result,) = log["runs"][0]["results"]
    assert result["ruleId"] == log["runs"][0]["tool"]["driver"]["rules"][0]["id"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/b%20c.py", "uriBaseId": "SRCROOT"},
        "region": {"startLine": 2, "endLine": 29},
    }


def test_every_format_can_say_that_there_are_no_copies(index_of):
    overview = index_of({"a": "words"}).families_overview()
    texts = {format: render([], format, overview) for format in FORMATS}
    assert json.loads(texts["json"]) == json.loads(texts["sarif"])["runs"][0]["results"] == []
    assert texts["csv"].count("\n") == 1
    assert all("No copies" in texts[format] for format in ("html", "markdown", "wikitable"))


def test_the_table_has_ten_families_and_json_and_files_have_all(index_of_folders, tmp_path, ilk):
    files = {f"f{seed}.py": program(seed) for seed in range(12)}
    index_of_folders({"a": files, "b": files | {"f0.py": program(0, "77 # \x1b[2J")}})
    table = ilk("families", "--explain", "--weight", "origins=3").stdout
    assert "10 of 12 families" in table and "origins=3" in table
    assert len(ilk("families", "--json", "--workers", 1).json) == 12
    ilk("families", "-o", "all.CSV")
    assert len((tmp_path / "all.CSV").read_text().splitlines()) == 1 + 24
    one = ilk("family", "a:f0.py", "--diff", 2).stdout
    assert re.search(r"^[-+]    return 77 # \\x1b\[2J$", one, re.MULTILINE)
    assert "NAME=NUMBER" in ilk("families", "--weight", "origins", status=2).stderr
