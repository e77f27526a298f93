"""What the API verbs return."""

from collections.abc import Iterable

from msgspec import Struct

from ilk.items import Hit


class ApiHit(Hit, kw_only=True):
    """An API and one item that explains it. `url` and `snippet` are those of the best passage.

    `signature`, `summary` and `api_url` come from the API's own entry, where the index has one.
    `relevance` is the chance that the passage explains the API and does not just mention it.
    """

    api: str
    relevance: float
    section: str = ""
    example: str = ""
    signature: str = ""
    summary: str = ""
    api_url: str = ""


class ApiAnswer(Struct, kw_only=True):
    """The hits of one API, arranged for reading."""

    api: str
    signature: str
    summary: str
    url: str
    example: str
    docs: list[ApiHit]
    threads: list[ApiHit]


class Trained(Struct):
    """What `train_api` learned from. Accuracy after training is on items that were held out."""

    pairs: int
    relevant: int
    skipped: int
    accuracy_before: float
    accuracy_after: float
    model: str


def by_api(hits: Iterable[ApiHit]) -> list[ApiAnswer]:
    """Gather hits under their APIs, which keep the order of their best hits."""
    groups: dict[str, list[ApiHit]] = {}
    for hit in hits:
        groups.setdefault(hit.api, []).append(hit)
    return [
        ApiAnswer(
            api=api,
            signature=group[0].signature,
            summary=group[0].summary,
            url=group[0].api_url,
            example=next((hit.example for hit in group if hit.example), ""),
            docs=[hit for hit in group if hit.kind != "question"],
            threads=[hit for hit in group if hit.kind == "question"],
        )
        for api, group in groups.items()
    ]
