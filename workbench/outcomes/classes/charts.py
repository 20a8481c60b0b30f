"""The figures of a classification run."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from workbench.analyses.classify.result import ClassifyResult, ModelResult
from workbench.analyses.classify.tuning import search_of
from workbench.display.chart import Chart, heat_map, short
from workbench.display.theme import MODEL_COLOURS, NEUTRAL_COLOUR, model_colour
from workbench.errors import Refusal
from workbench.notation.spec import value_text
from workbench.outcomes.classes.curves import ROC_GRID, mean_roc, precision_recall
from workbench.outcomes.classes.metrics import METRICS
from workbench.outcomes.classes.scores import Scores
from workbench.outcomes.classes.tables import importance_table, shown_models
from workbench.registry import CurveView
from workbench.wording import quoted

MOST_POINTS = 2000


def roc_chart(result: ClassifyResult, label: int) -> Chart:
    """Every model's ROC curve for one class against the rest."""
    is_event = _events(result, label)
    tested = result.tested
    if not tested.pairs(tested.pools, len(result.classes))[:, label].any():
        raise Refusal(f"No fold holds rows both with and without '{result.classes[label]}'. Use fewer folds.")

    def draw(figure: Figure) -> None:
        axes = unit_square(figure, "1 − specificity", f"Sensitivity for '{short(result.classes[label])}'")
        for name, scores, style in model_lines(result):
            risks = scores.prediction.probabilities[:, label]
            curve = mean_roc(is_event, risks, tested.pools, tested.weights) if scores.ranks else None
            if curve is not None:
                area = scores.class_auc[label]
                axes.plot([0, *ROC_GRID], [0, *curve], label=f"{name}, AUC {area:.3f}", **style)
        legend_beside(axes)

    note = (
        "Curves are averaged over the folds, each by its pairs of patients." if len(tested.folds) > 1 else ""
    )
    return Chart("ROC", draw, (note + _unranked_note(result)).strip())


def precision_recall_chart(result: ClassifyResult, label: int) -> Chart:
    scored = result.tested.scored
    is_event = _events(result, label)[scored]
    weights = result.tested.weights_of(scored)

    def draw(figure: Figure) -> None:
        axes = unit_square(figure, f"Sensitivity for '{short(result.classes[label])}'", "PPV")
        *models, (baseline, _, dashed) = model_lines(result)
        for name, scores, style in models:
            if not scores.ranks:
                continue
            found, ppv = precision_recall(is_event, scores.prediction.probabilities[scored, label], weights)
            kept = np.unique(np.linspace(0, len(found) - 1, MOST_POINTS).astype(int))
            axes.step([0, *found[kept]], [ppv[0], *ppv[kept]], label=name, **style)
        axes.axhline(result.tested.share_of(label), label=baseline, **dashed)
        legend_beside(axes)

    note = "All folds' predictions together. The baseline is the class's share."
    return Chart("Precision-recall", draw, note + _unranked_note(result))


def _unranked_note(result: ClassifyResult) -> str:
    """Return a sentence to append on the models that have no curve."""
    names = [model.configured.title for model in result.models if model.scores and not model.scores.ranks]
    return f" Left out, as giving only labels: {quoted(names)}." if names else ""


def importance_chart(model: ModelResult, most: int = 20) -> Chart:
    frame = importance_table(model).frame
    shown = frame[:most]

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel="Drop in AUC when the attribute is shuffled")
        spread = shown["SD over folds"].fillna(0)
        axes.barh(
            range(len(shown)),
            shown["Drop in AUC"],
            0.7,
            xerr=spread,
            color=model_colour(0),
            ecolor=NEUTRAL_COLOUR,
        )
        size = min(9, 45 * figure.get_figheight() / len(shown))
        axes.set_yticks(range(len(shown)), [short(name, 32) for name in shown["Attribute"]], size=size)
        axes.set_ylim(max(len(shown), 6) - 0.5, -0.5)
        axes.grid(axis="x")

    top = f"The top {most} of {len(frame):,}. " if len(frame) > most else ""
    return Chart(
        "Importance",
        draw,
        f"{top}On tested rows; lines give the SD over folds. Correlated attributes share their credit.",
    )


def has_heat_map(model: ModelResult) -> bool:
    cells, grid = model.configured.cells, model.configured.grid
    return len(grid) == 2 and len(cells) == prod(map(len, grid.values())) <= 400


def grid_chart(model: ModelResult) -> Chart:
    (down, rows), (across, columns) = model.configured.grid.items()
    scores = search_of(model).scores.reshape(len(rows), len(columns))
    metric = METRICS[model.configured.options.tune_by]
    darkest_best = "Blues" if metric.higher_is_better else "Blues_r"

    def draw(figure: Figure) -> None:
        labels = [*map(value_text, rows)], [*map(value_text, columns)]
        axes = heat_map(figure, scores, *labels, f"{metric.title} (optimistic)", cmap=darkest_best)
        axes.set(xlabel=across, ylabel=down)

    return Chart("Tuning grid", draw, "The search on all rows.")


def curve_chart(view: CurveView) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlabel=view.x_label, ylabel=view.y_label)
        for position, (name, values) in enumerate(view.lines.items()):
            axes.plot(np.arange(1, len(values) + 1), values, label=name, color=model_colour(position))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid()
        legend_beside(axes)

    return Chart(view.title, draw, view.note)


def legend_beside(axes: Axes) -> None:
    lines = [line for line in axes.get_lines() if not str(line.get_label()).startswith("_child")]
    labels, size = [str(line.get_label()) for line in lines], rcParams["font.size"]
    # A legend taller than the plot would shrink it, so a long one takes smaller type and then columns.
    height, rows = 72 * (axes.figure.bbox.height / axes.figure.dpi - 0.6), "\n".join(labels).count("\n") + 1
    size = max(0.7 * size, min(size, height / (1.6 * rows)))
    columns = min(3, int(np.ceil(1.6 * rows * size / max(height, 1) - 1e-9)))
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1.02, 1), fontsize=size, ncols=columns)


def _events(result: ClassifyResult, label: int) -> np.ndarray:
    if not result.tested.ranked:
        raise Refusal(
            "Rows that are tested one at a time cannot be ranked. Cross-validate to see this curve."
        )
    if not 0 < result.tested.share_of(label) < 1:
        raise Refusal(f"This curve needs tested rows both with and without '{result.classes[label]}'.")
    return result.tested.truth == label


def model_lines(result: ClassifyResult) -> Iterator[tuple[str, Scores, dict[str, Any]]]:
    for position, model in enumerate(shown_models(result, titles=True)):
        if model.scores:
            dashes = ("-", ":", "--")[position // len(MODEL_COLOURS) % 3]  # for colours that come round again
            style = {"color": model_colour(position), "linestyle": dashes, "linewidth": 1.8}
            if position == len(result.models):
                style = {"color": NEUTRAL_COLOUR, "linestyle": "--", "linewidth": 1, "zorder": 1}
            yield short(model.name, 44), model.scores, style


def unit_square(figure: Figure, x_label: str, y_label: str) -> Axes:
    figure.set_layout_engine("compressed")
    axes = figure.add_subplot(
        xlabel=x_label, ylabel=y_label, xlim=(-0.01, 1.01), ylim=(-0.01, 1.02), aspect=1
    )
    axes.grid()
    return axes
