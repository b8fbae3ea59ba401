"""The `vidgist` command. Results go to stdout; progress and errors go to stderr."""

import os
import re
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from vidgist.stages.core.errors import SettingsError

FAILED, WRONG_USAGE, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def main() -> NoReturn:
    # A plain `kill` then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(sys.argv[1:])
    # Python flushes stdout again at exit, and would complain a second time.
    if status and sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        return _invoke(list(arguments) or ["--help"])
    except KeyboardInterrupt:
        print("vidgist: Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except Exception as error:
        from vidgist.render.common import printable
        from vidgist.steps import explain

        print(f"vidgist: {printable(str(explain(error, 'vidgist')))}", file=sys.stderr)
        return WRONG_USAGE if isinstance(error, SettingsError) else FAILED


def _invoke(arguments: list[str]) -> int:
    import typer

    from vidgist.cli.commands import app

    command = typer.main.get_command(app)
    try:
        with command.make_context("vidgist", arguments) as context:
            command.invoke(context)
    except typer.Exit as end:
        return end.exit_code
    except typer.TyperException as error:
        raise SettingsError(f"{_without_inputs(error.format_message())} See --help.") from None
    return 0


def _without_inputs(message: str) -> str:
    """A stray argument is usually a file's name, which may be someone's."""
    if "extra argument" in message:
        return "Give one input: quote a name with spaces, or use `vidgist batch`."
    if re.match(r"No such command '[^']*[ ./]", message):
        return "A command comes before the input: summarize, transcribe, batch or digest."
    return message if message.endswith((".", "?", ")")) else f"{message}."
