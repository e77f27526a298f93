"""From a query to its candidates, and all that the ranker knows of each."""

from typing import NamedTuple

import numpy as np

from ilk.arrays import Array
from ilk.meaning.profiles import profiles_at
from ilk.meaning.vectors import Vectors
from ilk.search.bm25 import Matches
from ilk.search.candidates import allowed_by, find_candidates, obeying
from ilk.search.matching import Candidates, Features, feedback_features, seed_weights, text_features
from ilk.search.query import Query, parse_query
from ilk.search.standing import quality_features, role_features
from ilk.store.gists import title_hash
from ilk.store.snapshot import Snapshot
