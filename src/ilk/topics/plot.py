"""Topics and drift over time, as a picture."""

from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ilk.escaping import one_line
from ilk.topics.results import History

# The default colours repeat after ten.
_MOST_TOPICS = 10


@rc_context({"date.converter": "concise"})
def plot_history(history: History, path: Path) -> None:
    figure = Figure((10, 6), dpi=150, layout="constrained")
    topics, drift = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    dates = np.maximum.accumulate(np.array([m.date for m in history.history], "datetime64[D]"))
    strongest = sorted(history.series, key=lambda topic: -max(history.series[topic]))
    for topic in strongest[:_MOST_TOPICS]:
        topics.plot(dates, history.series[topic], marker=".", label=_as_text(topic))
    for field, label in (("drift", "from the first"), ("change", "from the one before")):
        values = [getattr(moment, field) for moment in history.history]
        drift.plot(dates, values, "k.-" if field == "drift" else "k.:", label=label)
    topics.set(ylim=(0, 1.02), ylabel="Score")
    topics.set_title(f"Topics of {_as_text(history.repo)}", loc="left", weight="bold")
    drift.set(ylim=(0, None), ylabel="Drift")
    for axes in (topics, drift) if strongest else (drift,):
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(path)


def _as_text(name: str) -> str:
    """Matplotlib reads what lies between dollar signs as a formula."""
    return one_line(name).replace("$", r"\$")
