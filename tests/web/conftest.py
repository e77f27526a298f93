import pytest
from dumps import answer, page, posts_xml, question, wiki_xml
from modules import module
from servers import serving

from ilk import Index

HOSTILE = (
    "<p>Harmless words</p><script>document.title = 'run'</script>"
    "<img src='https://elsewhere.example/pixel.png' onerror=\"document.title = 'run'\">"
    "<a href='javascript:document.title = 1'>press</a>"
)
THREADS = posts_xml(
    question(1, "Roll back a deployment", "<p>How is a rollout undone?</p>", AcceptedAnswerId=3),
    answer(2, 1, "<p>Deploy the old tag.</p>", Score=40),
    answer(3, 1, "<pre><code>kubectl rollout undo</code></pre>", Score=2, OwnerDisplayName="Ann"),
    question(
        4, "Scale a deployment", "<p>See <a href='/questions/1/roll'>this</a>.</p>", Tags="<k8s>"
    ),
    question(5, "<script>document.title = 'run'</script> trap", HOSTILE, Tags="<web>"),
    *(question(n, f"Volume number {n}", "<p>Mount it.</p>", Tags="<disk>") for n in range(10, 35)),
)
FILES = {
    "site/Posts.xml": THREADS,
    "a.xml": wiki_xml(page("Module:Box", module(1)), dbname="awiki"),
    "b.xml": wiki_xml(page("Module:Box", module(1)), dbname="bwiki"),
    "c.xml": wiki_xml(page("Module:Kiste", module(1) + "local added = 7\n"), dbname="cwiki"),
    "shop/README.md": "# Shop\nA Django app for selling books. Add it to INSTALLED_APPS.\n",
    "shop/cart.py": 'from django.db import models\n\ndef add_book(cart):\n    """Add a book."""\n',
}


@pytest.fixture(scope="package")
def index(tmp_path_factory):
    """No test may change it."""
    folder = tmp_path_factory.mktemp("served")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    sources, index = list(folder.iterdir()), Index(folder / "index")
    index.index(sources)
    return index


@pytest.fixture(scope="package")
def client(index):
    with serving(index.path) as client:
        yield client
