"""Chooses the command, or opens the window."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from workbench import __version__
from workbench.cli.interruption import CTRL_C, Interrupted, interrupt
from workbench.cli.overwriting import refuse_overwriting
from workbench.cli.streams import printing_to_stderr
from workbench.engine.signals import on_request_to_end
from workbench.engine.threads import exit_now
from workbench.errors import Refusal, unexpected
from workbench.system.log import start_log

if TYPE_CHECKING:
    from workbench.cli.output import Output

COMMANDS = {
    "plugins": "List the models and steps, with their parameters.",
    "describe": "Show how a table is read: its rows, columns and target.",
    "classify": "Cross-validate models that predict classes or a number.",
    "cluster": "Find clusters among a table's rows.",
    "compare": "Compare models over many tables, with Friedman's and Holm's tests.",
    "complexity": "Measure how hard tables are.",
    "recommend": "Forecast which classifiers suit a table.",
    "knowledge": "List, undo or remove what you added to the recommender; or measure its knowledge anew.",
    "predict": "Predict new patients with a saved model.",
    "run": "Repeat a published study or a saved project.",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    log_file = start_log()
    if not words or words[0] not in COMMANDS:
        return _open_window(words)

    # Commands are imported on demand, because the window must appear before any heavy library loads.
    command = import_module(f"workbench.cli.{words[0]}")
    parser = argparse.ArgumentParser(f"workbench {words[0]}", description=COMMANDS[words[0]])
    command.declare(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments = parser.parse_args(words[1:])
    try:
        with on_request_to_end(interrupt):
            _run(command, arguments)
    except Refusal as refusal:
        _tell(str(refusal), refusal)
        return 2
    except KeyboardInterrupt as interruption:
        _tell("Stopped.", interruption)
        exit_now(getattr(interruption, "status", CTRL_C))
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        _tell(f"{unexpected(error)} See {log_file}.", error)
        return 1
    return 0


def _run(command: ModuleType, arguments: argparse.Namespace) -> None:
    from workbench.cli.output import print_output

    refuse_overwriting(arguments)
    try:
        with printing_to_stderr():
            output = _made(command.run(arguments), arguments.json)
    except Interrupted as interruption:
        if interruption.finished:
            with suppress(OSError):  # the terminal may be gone
                print_output(interruption.finished, arguments.json)
        raise
    print_output(output, arguments.json)


def _made(output: "Output", as_json: bool) -> "Output":
    """Return the output with nothing left to work out, as that may run a plugin's code too."""
    if as_json:
        record = output.record()
        return replace(output, record=lambda: record)
    blocks = list(output.blocks())
    return replace(output, blocks=lambda: blocks)


def _tell(message: str, cause: BaseException) -> None:
    """Say why the command ended, and what was kept on the way out."""
    with suppress(OSError):  # the terminal may be gone
        print(message, *getattr(cause, "__notes__", ()), sep="\n", file=sys.stderr)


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
