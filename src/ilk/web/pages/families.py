"""What to merge first, and one family."""

from typing import Any

from fastapi import Response
from pydantic import Field, model_validator

from ilk import reports
from ilk.families.grouping import DEFAULT_THRESHOLD
from ilk.families.merging import LOWEST_THRESHOLD
from ilk.families.results import DEFAULT_WEIGHTS
from ilk.index import Index
from ilk.web import asks
from ilk.web.rendering import render
from ilk.web.routes import Routes

FAMILIES_A_PAGE = 25
MEMBERS_SHOWN = 2_000
routes = Routes()


class Scope(asks.Scope, asks.View):
    @model_validator(mode="before")
    @classmethod
    def _sliders_as_weights(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A slider sends `origins=20`, where the verbs take `weight=origins=20`."""
        moved = [f"{name}={given[name]}" for name in DEFAULT_WEIGHTS if name in given]
        return given | {"weight": [*given.get("weight", ()), *moved]}


class Families(Scope):
    offset: asks.AnyOffset = 0


class Family(Scope):
    id: asks.Line
    diff: int = Field(2, ge=2)


@routes.get("/families")
def families(index: Index, ask: Families) -> Response:
    scope = ask.scope()
    return render(
        "families",
        ask=ask,
        overview=index.families_overview(**scope),
        families=index.families(FAMILIES_A_PAGE, offset=ask.offset, members=1, words=True, **scope),
        size=FAMILIES_A_PAGE,
        defaults=DEFAULT_WEIGHTS | {"threshold": DEFAULT_THRESHOLD},
        lowest_threshold=LOWEST_THRESHOLD,
        formats=reports.FORMATS,
    )


@routes.get("/family")
def family(index: Index, ask: Family) -> Response:
    found = index.family(ask.id, members=MEMBERS_SHOWN, diffs=[ask.diff], **ask.scope())
    return render("family", ask=ask, family=found, formats=reports.FORMATS)
