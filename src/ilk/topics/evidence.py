"""From what each word added to a topic, to the files, imports and words that counted."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ilk.topics.bags import LIBRARY_VIEWS, manifest_bags, script_bags
from ilk.topics.results import Evidence
from ilk.topics.samples import Sample

# By view and word.
Credits = dict[str, Counter[str]]

SHOWN = 5
# Of the strongest of its kind, or in logits if that is more.
_LEAST_SHARE, _LEAST_CREDIT = 0.1, 0.01
_README_VIEWS = ("lead", "opening", "readme")


def evidence_from(sample: Sample, credits_by_topic: list[Credits]) -> list[Evidence]:
    files = dict(_words_by_file(sample))
    holders = Counter(pair for words in files.values() for pair in words)

    def evidence(credits: Credits) -> Evidence:
        by_file = {
            path: sum(credits[view].get(word, 0) / holders[view, word] for view, word in words)
            for path, words in files.items()
        }
        imports = _strongest(_summed(credits, LIBRARY_VIEWS))
        words = _strongest(_summed(credits, credits.keys() - set(LIBRARY_VIEWS)))
        whole = [word for word in words if not any(word in w.split() for w in words if w != word)]
        return Evidence(_strongest(by_file, 0)[:SHOWN], imports[:SHOWN], whole[:SHOWN])

    return list(map(evidence, credits_by_topic))


def _words_by_file(sample: Sample) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    profile = sample.profile
    bags: dict[str, dict[str, Iterable[str]]] = {
        profile.readme_path: {view: sample.bags[view] for view in _README_VIEWS},
        **{script.path: {**script_bags(script)} for script in profile.scripts},
    }
    for path, text in profile.manifests.items():
        bags.setdefault(path, {}).update(manifest_bags([text]))
    for path, own in bags.items():
        yield path, [(view, word) for view, words in own.items() for word in words]


def _summed(credits: Credits, views: Iterable[str]) -> dict[str, float]:
    total = Counter[str]()
    for view in sorted(views):
        total.update(credits[view])
    return dict(total)


def _strongest(credits: dict[str, float], share: float = _LEAST_SHARE) -> list[str]:
    least = max(_LEAST_CREDIT, share * max(credits.values(), default=0))
    strong = (name for name, credit in credits.items() if credit >= least)
    return sorted(strong, key=lambda name: (-credits[name], name))[: 2 * SHOWN]
