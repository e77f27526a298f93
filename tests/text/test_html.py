import random
from html import escape

import pytest

from ilk.text.html import post_text, split_post


def test_code_blocks_are_kept_apart_from_prose():
    html = (
        "<p>Use <code>a &lt; b</code> here:</p>\n"
        '<pre class="c"><code>if (a &amp;&amp; b)\n  go(&quot;&amp;lt;&quot;);\n</code></pre>\n'
        "<p>Done.</p>\n"
    )
    prose, code = split_post(html)
    assert prose.split() == ["Use", "a", "<", "b", "here:", "Done."]
    assert code == 'if (a && b)\n  go("&lt;");\n'


def test_blocks_part_words_and_inline_tags_do_not():
    prose, _ = split_post(
        "<ul><li>un<b>done</b></li><li>two<br>three</li></ul><td>x</td><td>y</td>"
    )
    assert prose.split() == ["undone", "two", "three", "x", "y"]


@pytest.mark.parametrize(
    "shown",
    [
        "https://site.example/q/12/secret-title",
        "site.example/q/12/secret-title",
        "www.site.example",
    ],
)
def test_addresses_are_not_prose(shown):
    prose, _ = split_post(
        f'<p>See <a href="/q/12/secret">{shown}</a> or <a href="/">node.js</a></p>'
    )
    assert prose.split() == ["See", "or", "node.js"]


@pytest.mark.parametrize(
    "heading",
    ["Possible Duplicate:", "Possible Duplicates:", "This question already has answers here:"],
)
def test_duplicate_banners_are_stripped_but_quotations_stay(heading):
    banner = f'<blockquote>\n  <p><strong>{heading}</strong><br>\n<a href="/q/1">Other</a></p>\n'
    prose, _ = split_post(f"{banner}</blockquote>\n<p>Mine</p><blockquote>quoted</blockquote>")
    assert prose.split() == ["Mine", "quoted"]


def test_a_post_reads_in_order_with_its_code_marked():
    html = "<p>Call <code>f()</code>:</p>\n<pre><code>f(```)\n</code></pre>\n"
    html += "<ul>\n<li>a</li>\n<li>b</li>\n</ul>"
    assert post_text(html) == "Call `f()`:\n\n````\nf(```)\n````\n\n- a\n- b"


def test_any_escaped_code_comes_back_unchanged():
    rng = random.Random(0)
    for _ in range(300):
        code = "".join(
            rng.choices(["<", ">", "&", "lt;", "amp;", '"', "'", "\n", "</pre>", "é"], k=12)
        )
        assert split_post(f"<pre><code>{escape(code)}</code></pre>") == ("", code)
