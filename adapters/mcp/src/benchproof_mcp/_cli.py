"""`benchproof serve`."""

import shlex
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

import benchproof
from benchproof import BenchproofError, FamilyCommand, Registry, Run, hookimpl, run_flags
from benchproof_mcp._client_server import PATH, ClientServer
from benchproof_mcp._http import listen, url_of
from benchproof_mcp._queue import REGISTRY_KIND, CallQueue


class _Folder:
    """Learns where the run is stored."""

    path: Path | None = None

    @hookimpl
    def run_started(self, path: Path) -> None:
        self.path = path


@click.command(cls=FamilyCommand)
@click.argument("family")
@click.option(
    "--http",
    "port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Serve streamable HTTP on 127.0.0.1, and not stdio. 0 takes a free port.",
)
@click.option("--client", metavar="LABEL", help="What reports call the player, after 'serve:'.")
@run_flags
@click.pass_obj
def serve(registry: Registry, /, port: int | None, client: str | None, **given: Any) -> None:
    """Offer a run's episodes to an MCP client, and score them.

    The report goes to stderr. 'benchproof serve FAMILY --help' also shows that family's flags.
    """
    queue = CallQueue()
    registry.add(REGISTRY_KIND, "serve", queue)
    with ExitStack() as stack:
        listener = None if port is None else stack.enter_context(listen(port))
        if listener:
            click.echo(f"Serving MCP at {url_of(listener, PATH)}", err=True)
        elif sys.stdin.isatty():
            click.echo("Serving MCP on stdio. Let a client start this, or use --http.", err=True)
        # Clients end their server with SIGTERM, which must not cost a finished episode.
        before = signal.signal(signal.SIGTERM, lambda *_: queue.hang_up())
        stack.callback(signal.signal, signal.SIGTERM, before)
        server = ClientServer(queue, listener)
        server.start()
        stack.callback(server.see_off)
        finished = None
        try:
            finished = _run(registry, adapter=f"serve:{client}" if client else "serve", **given)
            benchproof.render([finished], out=sys.stderr, registry=registry)
        finally:
            server.end_run(completed=finished is not None)
    if finished.report.statuses["infrastructure_error"]:
        sys.exit(1)


def _run(registry: Registry, **given: Any) -> Run:
    folder = _Folder()
    try:
        with benchproof.progress() as listeners:
            return benchproof.run(registry=registry, listeners=[*listeners, folder], **given)
    except (BenchproofError, KeyboardInterrupt) as error:
        if folder.path is not None:
            # In place of the advice to use `resume`, which has no client.
            flags = f"--out {shlex.quote(str(folder.path))} --resume"
            error.__notes__ = [f"Finished episodes are kept. Serve again with '{flags}'."]
        raise
