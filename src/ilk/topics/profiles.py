"""All that the models see of a repository, read once. Nothing in it is run or imported."""

import re

from msgspec import Struct

from ilk.sources.repository import README
from ilk.topics.manifests import read_manifests
from ilk.topics.scripts import Script, main_language, own_paths, read_scripts, script_languages
from ilk.topics.trees import Tree

README_CHARACTERS = 30_000
# Those nearest the top say the most.
MAX_PATHS = 1000

# Pictures, badges, addresses and tags: what is left of a README is its words.
_MARKUP = re.compile(
    r"!\[[^\]\n]{0,200}\]|\]\([^)\s]{0,500}\)|https?://[^\s)]+|<[a-zA-Z/!][^<>]{0,500}>|&\w{2,8};"
    r"|^\.\. .*|^[ \t]+:\w+:.*|\|[\w -]{1,30}\|(?=\s)|[=~-]{3,}|(?<![cCfF])#+|[\[\]*`]",
    re.MULTILINE,
)


class Profile(Struct):
    name: str
    language: str
    readme_path: str
    readme: str
    manifests: dict[str, str]
    paths: list[str]
    scripts: list[Script]
    script_count: int

    @property
    def is_empty(self) -> bool:
        return not (self.scripts or self.readme or any(self.manifests.values()))


def read_profile(tree: Tree) -> Profile:
    paths = own_paths(tree.paths)
    from_the_top = sorted(paths, key=lambda path: path.count("/"))
    languages = script_languages(paths)
    readme_path = next(filter(README.fullmatch, from_the_top), "")
    readme = tree.read(readme_path)[:README_CHARACTERS] if readme_path else ""
    return Profile(
        name=tree.name,
        language=main_language(languages),
        readme_path=readme_path,
        readme=" ".join(_MARKUP.sub(" ", readme).split()),
        manifests=read_manifests(tree, paths),
        paths=from_the_top[:MAX_PATHS],
        scripts=read_scripts(tree, languages),
        script_count=len(languages),
    )
