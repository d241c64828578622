"""The `hayek` command. Each subcommand imports what it needs only when it runs, so help is quick."""

import logging
import sys
from importlib import import_module
from typing import Any

import click

from hayek.cli.watchdog import watchdog
lazy from hayek.core.errors import HayekError, unknown

#: Each is the function `command` in the module of that name.
COMMANDS = (
    *("train", "resume", "eval", "solve", "tune", "compare"),
    *("show", "explain", "trace", "report", "history"),
    *("fmt", "simplify", "prune", "diff", "check", "lsp"),
    *("plugins", "new"),
)

INTERRUPTED = 130


class Commands(click.Group):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        with watchdog():
            return super().__call__(*arguments, **keywords)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(unknown("command", cmd_name, COMMANDS))
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HayekError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from error
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="hayek")
def main() -> None:
    """An economy of small programs that learns hard problems.

    RUN is a run's folder, which stands for its best population, or a population file.
    """
    log = logging.getLogger("hayek")
    log.handlers, log.level = [Notices()], logging.INFO
