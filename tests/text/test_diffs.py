from hypothesis import given
from hypothesis import strategies as st

from ilk.text import diffs
from ilk.text.diffs import Row, count_changes, diff_lines, marked_unified

LINES = st.lists(st.sampled_from(["a", "b", " a", "", "c = 1", "c = 2"]), max_size=12)


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def test_a_changed_line_stands_beside_its_old_form_with_the_change_marked():
    (hunk,) = diff_lines("keep\nsize = 10\n", "keep\nsize = 250\nnew\n", first_lines=(7, 1))
    assert hunk.rows == [
        Row("same", 7, 1, "keep", "keep"),
        Row("changed", 8, 2, "size = 10", "size = 250", ((7, 9),), ((7, 10),)),
        Row("added", None, 3, "", "new"),
    ]
    assert count_changes([hunk]) == (1, 2)


def test_distant_changes_make_separate_hunks():
    before = [str(n) for n in range(1, 21)]
    hunks = diff_lines(text_of(before), text_of(["one", *before[1:-1]]), context=1)
    expected = ["@@ -1,2 +1,2 @@", "-1", "+one", " 2", "@@ -19,2 +19,1 @@", " 19", "-20"]
    assert [line for line, _ in marked_unified(hunks)] == expected


def test_a_line_that_was_indented_stays_beside_itself():
    (hunk,) = diff_lines("work()\n", "if ready:\n    work()\n")
    assert [(row.a, row.b) for row in hunk.rows] == [("", "if ready:"), ("work()", "    work()")]


@given(LINES, LINES, st.sampled_from([0, 10**9]))
def test_the_rows_hold_both_texts_whole_and_in_order(ours, theirs, most_pairs):
    kept, diffs._MOST_PAIRS = diffs._MOST_PAIRS, most_pairs
    try:
        hunks = diff_lines(text_of(ours), text_of(theirs), context=99)
    finally:
        diffs._MOST_PAIRS = kept
    rows = [row for hunk in hunks for row in hunk.rows]
    assert bool(rows) == (ours != theirs)
    if rows:
        assert [(row.a_line, row.a) for row in rows if row.a_line] == list(enumerate(ours, 1))
        assert [(row.b_line, row.b) for row in rows if row.b_line] == list(enumerate(theirs, 1))
