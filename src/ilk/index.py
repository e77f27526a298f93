"""The public face of ilk. The command line, REST and MCP are thin layers over it."""

from ilk.verbs.apis import Apis
from ilk.verbs.clusters import Clusters
from ilk.verbs.families import Families
from ilk.verbs.indexing import Indexing
from ilk.verbs.likeness import Likeness
from ilk.verbs.searching import Searching
from ilk.verbs.topics import Topics
from ilk.verbs.words import Words


class Index(Indexing, Searching, Words, Likeness, Families, Clusters, Topics, Apis):
    """One local index. It is safe to share between threads, and always reads the latest commit.

    >>> index = Index("my-index")
    >>> index.index("some/repository")
    >>> [hit.id for hit in index.search("parse a date")]
    """
