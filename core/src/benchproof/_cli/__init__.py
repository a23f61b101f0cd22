"""The `benchproof` command. Until a subcommand runs, it imports little but click."""

import io
import logging
import os
import sys
from typing import Any

import click

from benchproof._base.errors import BenchproofError, Stopped
from benchproof._base.stderr import show_traceback, tell
from benchproof._cli import evidence, inspecting, installation, reporting, running
from benchproof._plugins.registry import Registry, targets

_SIGNALLED = 128
_SIGINT = 2


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # On one line, so that a plugin's words cannot pass for a message of ours.
        tell(f"Warning: {record.getMessage()}".replace("\n", "\\n"))
        if record.exc_info and record.exc_info[1]:
            show_traceback(record.exc_info[1])


class _Main(click.Group):
    """Adds the commands of the group `benchproof.commands`, importing only the one that is run."""

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        logger = logging.getLogger("benchproof")
        if not any(isinstance(handler, _Warnings) for handler in logger.handlers):
            logger.addHandler(_Warnings(logging.WARNING))
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A name that the locale cannot encode must not cost the user the report.
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().make_context(*args, **kwargs)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        registry = ctx.ensure_object(Registry)
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        from benchproof._plugins.installing import provider

        installed = (plugin.name for plugin in registry.plugins("commands"))
        if cmd_name not in installed and not provider("commands", cmd_name):
            return None
        command: click.Command = registry.load("commands", cmd_name, click.Command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in ("run", "reproduce") and "--isolated" in args:
            args = ["isolated", *(word for word in args if word != "--isolated")]
        return super().resolve_command(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *targets(ctx.ensure_object(Registry), "commands")})

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        begun = [row for row in self._summaries(ctx) if row[0].startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=summary) for name, summary in begun), *options]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(self._summaries(ctx))

    def _summaries(self, ctx: click.Context) -> list[tuple[str, str]]:
        from benchproof._cli.summaries import summary_of

        registry = ctx.ensure_object(Registry)
        rows = {name: summary_of(target) for name, target in targets(registry, "commands").items()}
        if not all(rows.values()):
            rows |= {
                each.name: rows[each.name] or each.summary for each in registry.plugins("commands")
            }
        rows |= {name: each.get_short_help_str(70) for name, each in self.commands.items()}
        return sorted(rows.items())

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BenchproofError, KeyboardInterrupt) as error:
            if os.environ.get("BENCHPROOF_DEBUG"):
                raise
            stopped = isinstance(error, KeyboardInterrupt)
            lines = ["Stopped." if stopped else f"Error: {error}", *getattr(error, "__notes__", ())]
            tell(*lines)
            number = error.number if isinstance(error, Stopped) else _SIGINT
            sys.exit(error.exit_code if isinstance(error, BenchproofError) else _SIGNALLED + number)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="benchproof-core", prog_name="benchproof")
def main() -> None:
    """Agent benchmarks whose every number can be re-derived.

    \b
    Exit codes: 0 done; 1 a check failed, or episodes ended in infrastructure
    errors; 2 wrong usage or input. BENCHPROOF_DEBUG=1 shows tracebacks.
    """


main.add_command(running.run)
main.add_command(running.resume)
main.add_command(running.rescore)
main.add_command(inspecting.list_command)
main.add_command(reporting.report)
main.add_command(inspecting.validate)
main.add_command(evidence.compare)
main.add_command(evidence.robustness)
main.add_command(evidence.clear)
main.add_command(evidence.verify)
main.add_command(evidence.reproduce)
main.add_command(installation.doctor)
main.add_command(installation.schema)
main.add_command(installation.completion)
