"""`workbench predict`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from workbench.analyses.predict import tables
from workbench.analyses.predict.predictor import Predictions, Predictor
from workbench.cli.options import add_reading_options, read_options
from workbench.cli.output import Output
from workbench.display.table import Table
from workbench.outcomes.classes.tables import confusion_table
from workbench.registry import Registry
from workbench.store.model_file import load_model
from workbench.wording import count


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="A file that --save-model or the window saved.")
    parser.add_argument("file", metavar="FILE", help="The new patients.")
    parser.add_argument("-o", "--output", metavar="CSV", help="Save the predictions, and do not print them.")
    add_reading_options(parser)


def run(arguments: Namespace) -> Output:
    registry, output = Registry.discover(), arguments.output
    predictor, notices = load_model(arguments.model, registry)
    result = predictor.predict_file(arguments.file, read_options(arguments))
    if output:
        tables.predictions_table(result).save(output)
    return Output(
        lambda: _record(predictor, result),
        lambda: _blocks(predictor, result, output),
        [*registry.notices, *notices, *result.notices],
    )


def _record(predictor: Predictor, result: Predictions) -> dict[str, Any]:
    scored = len(result.tested.scored) > 0
    return {
        "model": predictor.title,
        "classes": result.classes,
        "positive": predictor.trained.positive,
        "gives_risks": predictor.gives_risks,
        "predictions": result.labels,
        "probabilities": result.scores.prediction.probabilities,
        "outside": [reason or None for reason in result.reasons],
        "confusion": result.scores.confusion if scored else None,
        "metrics": tables.validation_metrics(result) if scored else None,
    }


def _blocks(predictor: Predictor, result: Predictions, output: str | None) -> Iterator[Table | str]:
    yield str(predictor)
    if output:
        yield f"Saved {count(len(result.labels), 'prediction')} in {output}"
    else:
        yield tables.predictions_table(result, values=False)
    if len(result.tested.scored):
        yield tables.validation_table(result)
        yield confusion_table(result, result.scores)
