import html
import random

from markdown_it import MarkdownIt

from ilk.escaping import for_csv, for_markdown, for_terminal, for_wikitext, web_address


def test_escape_codes_are_shown_not_obeyed():
    assert for_terminal("a\x1b[2J\u202eb\n\té") == "a\\x1b[2J\\u202eb\n\té"


def test_formulas_become_text():
    assert [for_csv(text) for text in ("=1+1", "\t@a", "a=b")] == ["'=1+1", "' @a", "a=b"]


def test_random_markup_renders_as_itself_in_a_markdown_table():
    generator = random.Random(1)
    markdown = MarkdownIt().enable(["table", "strikethrough"])
    for _ in range(300):
        text = "".join(generator.choices("\\`*_[]()<>|&~#!-ab;:/", k=12))
        page = markdown.render(f"| h |\n|---|\n| {for_markdown(text)} |")
        assert f"<td>{html.escape(text, quote=False)}</td>" in page


def test_wikitext_keeps_no_markup_and_loses_no_character():
    text = "{{a}} [[b]] || <i>''c'' ~~~~ __TOC__ &amp;"
    assert html.unescape(for_wikitext(text)) == text
    assert not set(for_wikitext(text)) & set("{}[]|<>'~")


def test_only_web_addresses_become_links():
    assert web_address("javascript:alert(1)") == ""
    assert web_address("https://a.example/x (y)|%C3]") == "https://a.example/x%20%28y%29%7C%C3%5D"
