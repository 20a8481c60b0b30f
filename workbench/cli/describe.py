"""`workbench describe`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from workbench.analyses.profile.plots import PLOTS, Plot
from workbench.analyses.profile.preview import AFTER_THE_STEPS
from workbench.analyses.profile.ranking import RANKING
from workbench.analyses.profile.request import Describe
from workbench.analyses.profile.result import Profile
from workbench.analyses.profile.tables import overview, reading
from workbench.cli.options import add_data_options, open_data, question_lines
from workbench.cli.output import Output
from workbench.cli.report import add_report_options, report_if_asked
from workbench.cli.views import add_show_option, chosen_views, output_of
from workbench.data.reading import write_table
from workbench.data.source import Source
from workbench.display.choices import Choices
from workbench.errors import Refusal


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--save", metavar="PATH", help="Save the edited table as .arff, .csv or .tsv.")

    more = parser.add_argument_group("further results")
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    add_show_option(more)
    more.add_argument("--rank-by", metavar="SPEC", help="Rank the inputs, as by information-gain.")
    more.add_argument("--step", metavar="SPEC", help="Show the table after this step.", **repeatable)
    for plot in PLOTS:
        help = f"Give the {plot.title.lower()}, with this among the columns."
        more.add_argument(f"--{plot.id}", dest=plot.id, metavar="COL", help=help, **repeatable)
    add_data_options(parser)
    add_report_options(parser)


def run(arguments: Namespace) -> Output:
    data = open_data(arguments.file, arguments)
    profile = Describe(Source.of(data), tuple(arguments.step)).run(data)
    choices = _choices(arguments, profile)
    heading = " · ".join(filter(None, [data.name, overview(data), reading(data)]))
    output = output_of(profile, choices, profile.notices, lead=[heading, *question_lines(data)])
    if arguments.save:
        write_table(data, arguments.save)
    report_if_asked(arguments, profile, choices)
    return output


def _choices(arguments: Namespace, profile: Profile) -> Choices:
    """Return the views of `--show`, and those that an option was given for."""
    asked = []
    picks: dict[str, list[Any]] = {}
    if arguments.rank_by:
        asked.append(RANKING.id)
        picks["ranker"] = [arguments.rank_by]
    if arguments.step:
        asked.append(AFTER_THE_STEPS.id)
    for plot in PLOTS:
        if names := getattr(arguments, plot.id):
            asked.append(plot.id)
            picks[plot.option_id] = [_plotted_columns(plot, profile, names)]
    return chosen_views(arguments, asked, **picks)


def _plotted_columns(plot: Plot, profile: Profile, typed: list[str]) -> tuple[str, ...]:
    names = tuple(profile.data.schema[name].name for name in typed)
    for name in names:
        if name not in plot.offered(profile):
            raise Refusal(f"--{plot.id} takes numeric inputs, and '{name}' is not one.")
    return names
