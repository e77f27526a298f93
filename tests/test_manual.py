import re
import shlex
from itertools import chain
from pathlib import Path

import pytest
from dumps import answer, archive, page, posts_xml, question, wiki_xml
from modules import module

from tools import references

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
MANUAL_PAGE = """<html><body><div role="main"><h1>dates</h1><dl class="py function">
<dt class="sig sig-object py" id="dates.add_days">dates.add_days(date, days)</dt>
<dd><p>Add some days to a date.</p></dd></dl></div></body></html>"""


def shell_lines(path):
    blocks = re.findall(r"^```sh\n(.*?)^```", path.read_text(encoding="utf-8"), re.S | re.M)
    return [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]


def test_the_readmes_commands_run(ilk, write_files, tmp_path):
    texts = {"enwiki": module(1), "dewiki": module(1) + "\nlocal extra = 1"}
    pages = {name: wiki_xml(page("Module:Arguments", t), dbname=name) for name, t in texts.items()}
    write_files("wikis", {f"{name}.xml": xml for name, xml in pages.items()})
    thread = question(1, "Roll back a Kubernetes deployment"), answer(2, 1)
    archive(tmp_path / "devops.stackexchange.com.7z", Posts=posts_xml(*thread))
    write_files("manual", {"dates.html": MANUAL_PAGE})
    code = "import torch\n\ndef add_days(date, days):\n    return date + torch.ones(days).sum()\n"
    write_files("repositories", {f"{name}/dates.py": code for name in "ab"})
    printed = ""
    for _, *words in shell_lines(ROOT / "README.md"):
        expanded = (sorted(tmp_path.glob(word)) if "*" in word else [word] for word in words)
        printed += ilk(*chain.from_iterable(expanded)).stdout
    for expected in ("dewiki:Module:Arguments", "local extra", "Kubernetes", "dates.add_days"):
        assert expected in printed
    assert "Module:Arguments" in (tmp_path / "families.html").read_text(encoding="utf-8")


def test_every_command_option_and_method_is_in_the_references():
    for path, text in references.pages():
        assert path.read_text(encoding="utf-8") == text, "run `make references`"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_page_names_only_real_commands_options_and_pages(path):
    text, reference = (p.read_text(encoding="utf-8") for p in (path, ROOT / "docs/commands.md"))
    sections = dict(re.findall(r"^## `(.*?)`$(.*?)^```$", reference, re.S | re.M))
    for words in (words for words in shell_lines(path) if words[:1] == ["ilk"]):
        (usage,) = (
            sections[name] for name in sections if f"{' '.join(words)} ".startswith(f"{name} ")
        )
        options = {word for word in words if word.startswith("--")} - {"--index", "--json"}
        assert options <= set(re.findall(r"--[\w-]+", usage)), words
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (path.parent / target).exists(), target
