"""The map, the reachability plot and the elbow curve, as still pictures."""

import colorsys
import warnings
from io import BytesIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from ilk.arrays import Array
from ilk.clusters.clustering import Clustering, whole_numbers
from ilk.clusters.page import map_page
from ilk.clusters.results import NOISE, Map
from ilk.escaping import one_line

_NOISE_COLOUR = (0.76, 0.77, 0.79)
_MOST_NAMES = 40
_DPI = 150
# More bars than this are narrower than a dot, and only the tallest of each few would show.
_MOST_BARS = 4000


def drawn(clustering: Clustering, picture: str, format: str, noise: bool) -> bytes:
    if format == "html":
        return map_page(clustering.map(), noise)
    file = BytesIO()
    with warnings.catch_warnings():
        # The font lacks some scripts. The HTML map shows them all.
        warnings.filterwarnings("ignore", "Glyph")
        if picture == "map":
            figure = _map(clustering.map(), noise)
        else:
            figure = _elbow(clustering) if picture == "elbow" else _reachability(clustering)
        figure.savefig(file, format=format)
    return file.getvalue()


def _map(points: Map, noise: bool) -> Figure:
    figure, axes = _figure(
        10, 10, f"{len(points.ids):,} items in {len(points.clusters):,} clusters"
    )
    axes.set_title(f"{points.features}, {points.algorithm}", loc="right", color="dimgrey")
    places, labels = np.array([points.x, points.y]).T, whole_numbers(np.array(points.cluster))
    shown = np.argsort(labels != NOISE, kind="stable")[0 if noise else (labels == NOISE).sum() :]
    area = float(np.clip(25_000 / len(labels), 0.6, 60))
    x, y = places[shown].T
    axes.scatter(x, y, s=area, c=_colours(labels[shown]), linewidths=0, rasterized=True)
    axes.set(xlim=(-0.06, 1.06), ylim=(-0.03, 1.04), aspect="equal")
    axes.set_axis_off()
    figure.draw_without_rendering()
    taken: list[Bbox] = []
    for cluster in sorted(points.clusters, key=lambda cluster: -cluster.size)[:_MOST_NAMES]:
        _write_name(axes, cluster.name, places[labels == cluster.number], taken)
    return figure


def _reachability(clustering: Clustering) -> Figure:
    figure, axes = _figure(12, 4.5, "Reachability: valleys are clusters, and grey is noise")
    ordered = clustering.ordering
    known = np.isfinite(ordered.reachability)
    # A few outliers would flatten all the rest.
    top = 1.1 * (np.quantile(ordered.reachability[known], 0.995) if known.any() else 0) or 1
    step = -(-len(known) // _MOST_BARS)
    starts = np.arange(0, len(known), step)
    heights = np.maximum.reduceat(np.minimum(ordered.reachability, top), starts)
    colours = _colours(whole_numbers(clustering.labels)[ordered.nodes[starts]])
    # Bars start below zero, so that copies, at no distance, show their cluster too.
    axes.bar(starts, heights + top / 40, step, -top / 40, align="edge", color=colours)
    axes.set(xlim=(0, len(known)), ylim=(-top / 40, top))
    axes.set(xlabel="Items in OPTICS order", ylabel=f"Distance ({clustering.method.features})")
    return figure


def _elbow(clustering: Clustering) -> Figure:
    figure, axes = _figure(8, 5, f"k-means on {clustering.method.features}: the elbow curve")
    axes.plot(*clustering.inertia_curve, marker="o")
    count = clustering.kmeans_count
    axes.axvline(count, color="firebrick", linestyle="--", label=f"used: {count:,} clusters")
    axes.set(xlabel="Clusters", ylabel="Mean squared distance from the centre", ylim=(0, None))
    axes.legend(frameon=False)
    return figure


def _figure(width: float, height: float, title: str) -> tuple[Figure, Axes]:
    figure = Figure((width, height), _DPI, layout="constrained")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    axes.set_title(title, loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _colours(labels: Array) -> Array:
    """Hues a golden angle apart, so that clusters with near numbers differ most."""
    numbers = range(labels.max(initial=0) + 1)
    table = [colorsys.hls_to_rgb((0.6 + n * 0.382) % 1, 0.38 + n % 3 * 0.09, 0.7) for n in numbers]
    return np.asarray(np.array([*table, _NOISE_COLOUR])[labels])


def _write_name(axes: Axes, name: str, members: Array, taken: list[Bbox]) -> None:
    """Write above the member nearest the cluster's middle, unless another name is there."""
    middle = members[np.abs(members - np.median(members, axis=0)).sum(axis=1).argmin()]
    text = axes.annotate(one_line(name), middle, (0, 5), textcoords="offset points", ha="center")
    halo = withStroke(linewidth=2.5, foreground="white")
    text.set(fontsize=8, parse_math=False, path_effects=[halo], in_layout=False)
    box, frame = text.get_window_extent(), axes.bbox
    if box.x0 < frame.x0 or box.x1 > frame.x1:
        text.set_horizontalalignment("left" if box.x0 < frame.x0 else "right")
        box = text.get_window_extent()
    if box.count_overlaps(taken):
        text.remove()
    else:
        taken.append(box)
