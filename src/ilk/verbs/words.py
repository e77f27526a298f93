"""Verbs that help with words: completing them, spelling them and tagging a text."""

from ilk.store.filters import Names
from ilk.verbs.base import Base, check_count
from ilk.words.results import Method, TagScore


class Words(Base):
    def suggest(self, prefix: str, n: int = 10) -> list[str]:
        """Complete a query with words, short phrases and whole titles, best first.

        Earlier words are corrected. After a final space, the next word is predicted.
        """
        from ilk.words.suggestions import suggestions

        check_count(n)
        return suggestions(self.snapshot(), prefix, n)

    def correct(self, text: str, n: int = 10) -> list[str]:
        """Spell a text as the index does, best first. A text that is right comes first itself."""
        from ilk.words.spelling import corrections

        check_count(n)
        return corrections(self.snapshot(), text, n)

    def tag(
        self, text: str, n: int = 10, among: Names = None, *, method: Method = "linear"
    ) -> list[TagScore]:
        """Predict a text's tags from the index's tagged items, best first.

        The scores of all the tags, or of those in `among`, add up to 1. The method "bayes" is
        plain Naive Bayes.
        """
        from ilk.words.tagging import best_tags

        check_count(n)
        return best_tags(self.snapshot(), text, n, among, method)
