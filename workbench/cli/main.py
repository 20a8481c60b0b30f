"""Chooses the command, or opens the window."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from workbench import __version__
from workbench.cli.overwriting import refuse_overwriting
from workbench.errors import Refusal, unexpected
from workbench.log import start_log

COMMANDS = {
    "plugins": "List the classifiers and steps, with their parameters.",
    "describe": "Show how a table is read: its rows, columns and target.",
    "classify": "Cross-validate classifiers on a table.",
    "cluster": "Find clusters among a table's rows.",
    "compare": "Compare classifiers over many tables, with Friedman's and Holm's tests.",
    "complexity": "Measure how hard tables are.",
    "recommend": "Forecast which classifiers suit a table.",
    "knowledge": "Measure the recommender's knowledge anew from public tables.",
    "predict": "Predict new patients with a saved model.",
    "run": "Repeat a published study or a saved project.",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    log_file = start_log()
    if not words or words[0] not in COMMANDS:
        return _open_window(words)

    # Commands are imported on demand, because the window must appear before any heavy library loads.
    from workbench.cli.output import print_output

    command = import_module(f"workbench.cli.{words[0]}")
    parser = argparse.ArgumentParser(f"workbench {words[0]}", description=COMMANDS[words[0]])
    command.declare(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args(words[1:])
    try:
        refuse_overwriting(arguments)
        print_output(command.run(arguments), arguments.json)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        from workbench.engine.threads import exit_now

        print("Stopped.", file=sys.stderr)
        exit_now(130)
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        print(f"{unexpected(error)} See {log_file}.", file=sys.stderr)
        return 1
    return 0


def _open_window(words: list[str]) -> int:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "workbench",
        usage="workbench [FILE]\n       workbench COMMAND ... (see workbench COMMAND --help)",
        description="Without a command, opens the window.",
        epilog=f"commands:\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a table, a project or a saved model to open")
    parser.add_argument("--version", action="version", version=__version__)
    arguments, extra = parser.parse_known_args(words)
    if arguments.file and not Path(arguments.file).exists():
        parser.error(f"'{arguments.file}' is neither a file nor one of the commands {', '.join(COMMANDS)}")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")

    from workbench.gui.launch import launch

    return launch(arguments.file)
