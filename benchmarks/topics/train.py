"""Fit the topic model that ilk ships, and list what it was trained on."""

from benchmarks.topics.data import TOPICS, corpus, parser
from ilk.topics.fitting import Recipe, fit
from ilk.topics.model import SHIPPED_MODEL


def main() -> None:
    known = corpus(parser(__doc__).parse_args())
    model = fit(list(known.samples), known.labels, TOPICS, Recipe(associations=known.associations))
    model.save(SHIPPED_MODEL)
    SHIPPED_MODEL.chmod(0o644)
    SHIPPED_MODEL.with_name("trained-on.txt").write_text("".join(f"{n}\n" for n in known.names))
    print(model.settings)


if __name__ == "__main__":
    main()
