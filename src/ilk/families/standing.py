"""Where each item stands among all unmarked items, in a family or not. No filter changes it."""

from dataclasses import dataclass

import numpy as np

from ilk.arrays import Array
from ilk.families.figures import FIGURES, SHARED_FIGURES, Figures, gather_figures
from ilk.families.marks import row_marks
from ilk.families.priority import percentiles, shares
from ilk.families.scope import Scope
from ilk.store.snapshot import Snapshot


@dataclass(frozen=True)
class Standing:
    """Arrays by row. In `comparable`, the shared figures are parts of their origin's total.

    `percentiles` has a column for each of FIGURES.
    """

    figures: Figures
    comparable: dict[str, Array]
    percentiles: Array

    @classmethod
    def of(cls, snapshot: Snapshot, scope: Scope) -> Standing:
        usage = scope.usage.path if scope.usage else None
        figures = gather_figures(snapshot, usage, deep=scope.deep)
        among = scope.rows(snapshot) & (row_marks(snapshot) == 0)
        origins = snapshot.labels("origin").numbers
        shared = {name: shares(figures.values[name], origins, among) for name in SHARED_FIGURES}
        comparable = figures.values | shared
        places = np.column_stack([percentiles(comparable[name], among) for name in FIGURES])
        return cls(figures, comparable, places)
