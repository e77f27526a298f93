"""What requests may ask. Whatever is not named here, such as a path, cannot reach the index."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ilk import limits
from ilk.clusters.choices import ALGORITHMS, FEATURES
from ilk.families.merging import LOWEST_THRESHOLD
from ilk.families.priority import parse_weights
from ilk.families.results import DataFilter, Unit
from ilk.items import Kind
from ilk.words.results import Method

Line = Annotated[str, Field(max_length=limits.QUERY_CHARACTERS)]
Names = Annotated[tuple[Line, ...], Field(max_length=limits.NAMES)]
Rows = Annotated[int, Field(ge=0, le=limits.ROWS, description="Rows to give; 0 for all.")]
Offset = Annotated[int, Field(ge=0, le=limits.OFFSET, description="Rows to skip.")]
# A list that is not ranked by a query costs no more at its end than at its start.
AnyOffset = Annotated[int, Field(ge=0, lt=2**31, description="Rows to skip.")]
Id = Annotated[Line, Field(description="An item's ORIGIN:KEY. It is never taken for a path.")]
Data = Annotated[DataFilter, Field(description="Whether to count tables without logic.")]


class Ask(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def arguments(self, *left_out: str) -> dict[str, Any]:
        """The fields as keyword arguments of a verb."""
        return {name: value for name, value in vars(self).items() if name not in left_out}


class View(Ask):
    """The same for the page. A shared address may have gathered arguments on its way."""

    model_config = ConfigDict(extra="ignore")


class Paged(Ask):
    n: Rows = 10
    offset: Offset = 0


class Filtered(Ask):
    origin: Names = Field((), description="Only these origins.")
    kind: tuple[Kind, ...] = Field((), max_length=limits.NAMES, description="Only these kinds.")
    language: Names = Field((), description="Only these languages of code.")
    tag: Names = Field((), description="Only items with all of these tags.")


class Words(Paged):
    q: Line = Field(description="The text.")


class Question(Filtered, Paged):
    q: Line = Field(description="What you want to do, or the name of an API.")


class Search(Filtered, Paged):
    q: Line = Field(description='Words, "phrases" and -exclusions.')
    explain: bool = Field(False, description="Give each feature's share of each score.")
    correct: bool = Field(True, description="Correct a word that matches nothing.")


class Concepts(Paged):
    q: Line = Field("", description="A term. Without one, the strongest concepts are given.")


class Tag(Words):
    among: Names = Field((), description="Choose among these tags only.")
    method: Method = Field("linear", description="The default model, or plain Naive Bayes.")


class Show(Ask):
    id: Id


class Similar(Filtered, Paged, Show):
    pass


class Paste(Paged):
    text: str = Field(max_length=limits.TEXT_CHARACTERS, description="Code or prose.")
    language: Line = Field("", description="The text's own language; left out, it is guessed.")
    origin: Names = Field((), description="Only these origins.")
    kind: tuple[Kind, ...] = Field((), max_length=limits.NAMES, description="Only these kinds.")
    tag: Names = Field((), description="Only items with all of these tags.")


class Compare(Ask):
    a: Id
    b: Id
    language: Line = Field("", description="Read both as code in this language.")


class Scope(Filtered):
    threshold: float | None = Field(
        None, ge=LOWEST_THRESHOLD, le=1, description="The least similarity that joins copies."
    )
    unit: Unit = Field("file", description="What to group.")
    data: Data = "include"
    project: Names = Field((), description="Only wikis of these families, such as wikipedia.")
    wiki_language: Names = Field((), description="Only wikis in these languages, such as en.")
    holding: Names = Field((), description="Only families with a member in these origins.")
    weight: Names = Field((), description="NAME=VALUE, such as lines_saved=20.")

    def scope(self) -> dict[str, Any]:
        """The keyword arguments that all the verbs of families share."""
        named = {name: getattr(self, name) for name in Scope.model_fields if name != "weight"}
        return named | {"weights": parse_weights(self.weight)}


class Families(Scope):
    n: Rows = 0
    offset: AnyOffset = 0
    members: Rows = Field(0, description="Members and versions to list in each; 0 for all.")


class Export(Families):
    format: Literal["json", "csv", "markdown", "wikitable", "sarif", "html"] = Field(
        "csv", description="The kind of file."
    )
    id: Line = Field("", description="Only this family.")


class Family(Scope):
    id: Line = Field(description="A family's id or rank, or a member's ORIGIN:KEY.")
    members: Rows = Field(0, description="Members and versions to list; 0 for all.")
    diff: tuple[Annotated[int, Field(ge=2)], ...] = Field(
        (), max_length=limits.NAMES, description="Versions to compare with the reference."
    )


class Map(Filtered):
    features: Literal["", *FEATURES] = Field("", description="What describes an item.")  # type: ignore[valid-type]
    algorithm: Literal["", *ALGORITHMS] = Field("", description="What groups them.")  # type: ignore[valid-type]
    data: Data = "include"
    count: int | None = Field(None, ge=1, le=limits.ROWS, description="Clusters to make.")
    xi: float | None = Field(None, gt=0, lt=1, description="Steepness, for optics.")
    eps: float | None = Field(None, gt=0, description="The distance that joins.")
    min_samples: int | None = Field(None, ge=2, le=100, description="Items in a dense spot.")


class Cluster(Map):
    n: Rows = 0
    offset: AnyOffset = 0


class Topics(Ask):
    id: Line = Field(description="An indexed repository's origin. It is never taken for a path.")
    among: Names = Field((), description="Choose among these topics only.")


class Repositories(Ask):
    topic: Line = Field("", description="Only repositories with this topic.")
    n: Rows = 10
    offset: AnyOffset = 0
