import ast
from pathlib import Path

import ilk

SOURCE = Path(ilk.__file__).parent
# A package may import only those after it.
ORDER = """__main__ cli web mcp __init__ index verbs clusters reports likeness families topics apis
    evaluation search words meaning bm25 store sources text
    limits packing progress compiled escaping errors items arrays""".split()


def imported_packages(tree):
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.ImportFrom) and node.module == "ilk":
            yield from (name.name if name.name in ORDER else "__init__" for name in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("ilk."):
            yield node.module.split(".")[1]
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield from imported_packages(node)


def test_imports_point_one_way():
    upward = []
    for path in SOURCE.rglob("*.py"):
        own = ORDER.index(path.relative_to(SOURCE).parts[0].removesuffix(".py"))
        imported = imported_packages(ast.parse(path.read_text(encoding="utf-8")))
        upward += [f"{path} imports {name}" for name in imported if ORDER.index(name) < own]
    assert upward == []
