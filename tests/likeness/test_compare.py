import pytest
from modules import jaccard, lua_records, module, reformatted, renamed, runs, translated

from ilk import IlkError, Index, NotFoundError
from ilk.likeness import comparing


@pytest.fixture
def compared(write_files):
    """Two texts as plain files, with no index."""

    def compare(a, b, suffix="lua", **options):
        folder = write_files("plain", {f"a.{suffix}": a, f"b.{suffix}": b})
        return Index().compare(folder / f"a.{suffix}", folder / f"b.{suffix}", **options)

    return compare


def test_tokens_and_containment_are_exact(compared):
    a, b = module(1), module(1, edits=7) + module(2, 20)
    ours, theirs, result = runs(a), runs(b), compared(a, b)
    assert result.tokens == pytest.approx(jaccard(ours, theirs), abs=1e-4)
    assert result.a_in_b == pytest.approx(len(ours & theirs) / len(ours), abs=1e-4)
    assert result.b_in_a == pytest.approx(len(ours & theirs) / len(theirs), abs=1e-4)
    assert not Index().path.exists()


def test_disguises_score_high_either_way_round_and_strangers_low(compared):
    text = module(1)
    assert compared(text, reformatted(text)).score == 1
    for copy in (renamed(text), translated(text), module(2, 200) + text):
        assert 0.6 < compared(text, copy).score == compared(copy, text).score < 1
    assert compared(text, renamed(text)).rename_blind == 1
    assert compared(text, module(2)).score < 0.15


def test_a_rewrite_is_told_by_its_constants_and_calls(compared):
    a = """int total = 0;
        for (int i = 0; i < rows.size(); i++) { total += rows.get(i).length() * 31; }
        if (total > 4096) System.out.println("Too wide: " + total);"""
    b = """int a = 0, b = 0;
        while (true) { if (b >= c.size()) break; a = a + 31 * c.get(b).length(); b = b + 1; }
        if (4096 < a) { System.out.println("Too wide: " + a); }"""
    stranger = """int best = 1;
        for (int i = 1; i < marks.length; i++) { best = Math.max(best, marks[i]); }
        if (best > 50) System.out.println("Passed with " + best);"""
    rewrite, other = compared(a, b, "java"), compared(a, stranger, "java")
    assert rewrite.tokens < 0.15
    assert rewrite.score > 0.35 > other.score


def test_levenshtein_of_the_textbook_pair(compared):
    result = compared("kitten", "sitting", "txt")
    assert (result.edit_distance, result.levenshtein) == (3, round(4 / 7, 4))


def test_very_long_texts_get_their_edit_distance_from_the_diff(compared, monkeypatch):
    monkeypatch.setattr(comparing, "_MOST_CELLS", 100)
    assert compared("kitten\nsame line\n", "sitting\nsame line\nend\n").edit_distance == 3 + 4


def test_short_words_count_and_common_ones_do_not(compared):
    a = "The GC of C++ is not the GC of Java, because the AST differs."
    b = "Because C++ has no GC, the C++ ASTs leak. C++ is like that, and C is too."
    words = {word.word: (word.a, word.b) for word in compared(a, b, "txt").shared_words}
    assert words == {"C++": (1, 3), "GC": (2, 1), "AST": (1, 1)}


def test_prose_on_one_subject_scores_above_prose_on_another(compared):
    a = "How long should beer ferment before it is bottled?"
    near = compared(a, "Brewing ale: when is the yeast done?", "txt")
    far = compared(a, "The compiler rejects my template class.", "txt")
    assert near.meaning > far.meaning
    assert near.score > far.score


def test_a_language_can_be_given_for_files_whose_names_tell_none(compared):
    pair = module(1), reformatted(module(1))
    assert compared(*pair, "txt").score < compared(*pair, "txt", language="Lua").score == 1


def test_empty_files_compare(compared):
    assert (compared("", "").score, compared("", module(1)).score) == (1, 0)


def test_an_item_compares_with_a_file_however_it_was_saved(index_of, tmp_path):
    index = index_of(lua_records({"a": translated(module(1))}))
    (tmp_path / "a.lua").write_text(translated(module(1)), "utf-8-sig", newline="\r\n")
    result = index.compare("records:a", tmp_path / "a.lua")
    assert (result.score, result.diff) == (1, [])
    with pytest.raises(NotFoundError, match="the index has no item"):
        index.compare("records:a", tmp_path / "a.lua", files=False)


def test_a_binary_or_missing_file_is_named(compared):
    with pytest.raises(IlkError, match=r"b\.lua is binary"):
        compared("x = 1", bytes(range(32)) * 9)
    with pytest.raises(NotFoundError, match=r"'gone\.lua' is not a file, and there is no index"):
        Index().compare("gone.lua", "gone.lua")


def test_the_command_prints_a_diff_without_the_texts_escape_codes(ilk, write_files):
    write_files(".", {"a.lua": "x = 1\n", "b.lua": "x = '\x1b]0;title\x07'\n"})
    printed = ilk("compare", "a.lua", "b.lua").stdout
    assert "-x = 1\n+x = '\\x1b]0;title\\x07'\n" in printed
    pairs = ilk("compare", "-", "-", "--json", stdin="a.lua\ta.lua\na.lua\tb.lua\n").json
    assert [pair["added"] for pair in pairs] == [0, 1]
