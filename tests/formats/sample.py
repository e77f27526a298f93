"""The sources of the kept indexes. To keep one of a new format, run this in an empty folder:

PYTHONPATH=.../tests python -m formats.sample
"""

import json
import shutil
from pathlib import Path

from dumps import answer, page, posts_xml, question, revision, wiki_xml

from ilk import Index
from ilk.store.manifest import DERIVED, FORMAT

MODULE = """local p = {}
function p.total(frame)
    local sum = 0
    for _, value in ipairs(frame.args) do
        if tonumber(value) then sum = sum + tonumber(value) end
    end
    return mw.language.getContentLanguage():formatNum(sum)
end
return p
"""
THREAD = (
    question(1, "Roll back a deployment", Tags="<k8s>", Score=7, AcceptedAnswerId=2),
    answer(2, 1, "<p>Undo it:</p><pre><code>kubectl rollout undo</code></pre>"),
)
FILES = {
    "aawiki.xml": wiki_xml(
        page("Module:Sum", revision("-- draft", 1), revision(MODULE, 2, "Bo", parent=1)),
        page("Template:Sum", "{{#invoke:Sum|total}}"),
        dbname="aawiki",
    ),
    "aawiki-older.xml": wiki_xml(page("Module:Sum", "-- superseded"), dbname="aawiki"),
    "bbwiki.xml": wiki_xml(page("Module:Total", MODULE.replace("= 0", "= 1")), dbname="bbwiki"),
    "site/Posts.xml": posts_xml(*THREAD),
    "app/README.md": "# Café\n\nCompute the Συντεταγμένες of a deployment.\n",
    "app/http.py": "def parseHTTPResponse(data):\n    return data.split(b' ')\n",
    "faq.jsonl": json.dumps({"id": "c", "title": "Templates in C++", "apis": ["std::vector"]}),
}


def build(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    index = Index(folder / "index")
    for source in sorted({name.partition("/")[0] for name in FILES}):
        index.index(folder / source)
    return index


if __name__ == "__main__":
    left_out = shutil.ignore_patterns(DERIVED, "lock", ".gitignore")
    shutil.copytree(build(Path.cwd()).path, Path(__file__).with_name(str(FORMAT)), ignore=left_out)
