"""What dependency files say: the packages that a project needs, and how it describes itself.

They come in a dozen formats, and `setup.py` is a program that must not be run, so they are matched
and not parsed. A stray name among the packages has no weight in any model.
"""

import re

from ilk.topics.trees import Tree

_MAX_MANIFESTS = 8
_MANIFEST_CHARACTERS = 20_000

_MANIFEST = re.compile(
    r"(?:[^/]+/)?(?:[\w.-]*requirements[\w./-]*\.(?:txt|in)|setup\.(?:py|cfg)|pyproject\.toml"
    r"|pipfile|environment\.ya?ml|package\.json|composer\.json|cargo\.toml|go\.mod|gemfile"
    r"|[^/]+\.(?:gemspec|rockspec|csproj)|pom\.xml|build\.gradle(?:\.kts)?)",
    re.IGNORECASE,
)
_PACKAGE = re.compile(
    r"""(?:^[ \t]*(?:- )?|["'/]|<artifactId>)([A-Za-z][\w.-]{1,60})(?:\[[\w,]*\])?"""
    r"""(?=[ \t]*(?:[<>=~!]=|[<>]|= ?["{][\^~*<>v\d]|$)|["'](?:[,\]]|$|: "[\^~\d])| v\d)""",
    re.MULTILINE,
)
_SELF_DESCRIPTION = re.compile(
    r"""\b(?:keywords|description|summary)["']?[ \t]*[=:][ \t]*"""
    r"(\[[^\]]{0,600}|\([^)]{0,600}|(?:\n[ \t]+[^=\n]+$){1,20}|.{0,400})"
    r"|(?:Topic|Framework) :: (.{0,100})",
    re.MULTILINE | re.IGNORECASE,
)


def read_manifests(tree: Tree, paths: list[str]) -> dict[str, str]:
    """The texts of the dependency files nearest the top, by path."""
    found = sorted(filter(_MANIFEST.fullmatch, paths), key=lambda path: path.count("/"))
    return {path: tree.read(path)[:_MANIFEST_CHARACTERS] for path in found[:_MAX_MANIFESTS]}


def packages_in(manifest: str) -> list[str]:
    return _PACKAGE.findall(_SELF_DESCRIPTION.sub("", manifest))


def description_in(manifest: str) -> str:
    return "\n".join(map("".join, _SELF_DESCRIPTION.findall(manifest)))
