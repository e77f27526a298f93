import pytest

from ilk.apis.joining import read_table
from ilk.apis.names import dotted, linked_name
from ilk.errors import NotFoundError


def names(index):
    return read_table(index.snapshot()).catalogue.names


def test_sphinx_and_javadoc_give_their_apis_and_no_labels(library):
    assert names(library) == [
        *("disk", "disk.Archive", "disk.Archive.unpack", "disk.clone", "disk.erase", "disk.wipe"),
        *("java.sql.Date", "java.util.Date", "java.util.Date.after"),
        *("java.util.List", "java.util.List.add", "java.util.List.clear"),
    ]


PYTHON = '''\
class Cart:
    def total(self):
        """Add up the prices."""
        def inner(): ...

    def _secret(self): ...
'''
JAVA = "package a.b;\npublic class Till {\n  public void open() {}\n  private void jam() {}\n}\n"


def test_code_gives_its_public_definitions_outside_tests(index_of_folders):
    files = {"src/shop/cart.py": PYTHON, "x/Till.java": JAVA, "tests/test_a.py": "def test(): ..."}
    index = index_of_folders({"shop": files})
    assert names(index) == ["a.b.Till", "a.b.Till.open", "shop.cart.Cart", "shop.cart.Cart.total"]
    best = index.api("sum of the prices")[0]
    assert (best.api, best.line, best.summary) == ("shop.cart.Cart.total", 2, "Add up the prices.")


def test_a_heading_that_is_a_signature_is_an_entry(index_of_folders):
    text = "# Manual\n\n## fs.watch(path)\n\nReports changes.\n\n## Notes (old)\n\nNone.\n"
    assert names(index_of_folders({"manual": {"api.md": text}})) == ["fs.watch"]


def test_a_short_name_in_a_record_joins_the_one_api_that_has_it(index_of):
    code = {"id": "shop/cart.py", "language": "python", "text": PYTHON}
    thread = {"id": "t", "kind": "question", "title": "Bills", "apis": ["Cart#total", "Other"]}
    index = index_of([code, thread])
    assert names(index) == ["Other", "shop.cart.Cart", "shop.cart.Cart.total"]
    assert [hit.key for hit in index.api("Cart.total")] == ["shop/cart.py", "t"]


def test_an_index_with_no_apis_says_what_to_add(index_of):
    with pytest.raises(NotFoundError, match=r"Sphinx site, Javadoc, source code, or records"):
        index_of({"a": "Plain words"}).api("anything")


@pytest.mark.parametrize("written", ["List#add(E)", "List::add", " List.add() ", "List->add"])
def test_one_name_may_be_written_in_many_ways(written):
    assert dotted(written) == "List.add"


@pytest.mark.parametrize(
    ("href", "name"),
    [
        ("../sql/Date.html", "java.sql.Date"),
        ("List.html#add(int,E)", "java.util.List.add"),
        ("https://example.org/java/util/List.html#add-int-E-", "java.util.List.add"),
        ("https://example.org/library/os.html#os.stat", "os.stat"),
        ("os.html#module-os", "os"),
        ("os.html#files-and-folders", ""),
    ],
)
def test_a_link_names_its_api(href, name):
    assert linked_name(href, "java/util/Map.html") == name
