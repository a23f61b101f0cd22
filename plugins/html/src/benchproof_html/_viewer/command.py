"""The command `view`."""

from contextlib import suppress
from pathlib import Path

import click

from benchproof import Registry, printable

_USUAL_FOLDER = Path("runs")


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="0 takes any free port.  [default: 7878, or any if that is taken]",
)
@click.option("--open", "launch", is_flag=True, help="Open the list in your browser.")
@click.pass_obj
def view(registry: Registry, folder: str | None, port: int | None, launch: bool) -> None:
    """Browse the runs under a folder, while they grow.

    FOLDER is ./runs if there is one, and otherwise the current folder. The pages are served on
    127.0.0.1 until you press Ctrl-C. Nothing is written.
    """
    from benchproof_html._viewer.server import listen
    from benchproof_html._viewer.site import Site

    root = Path(folder) if folder else _USUAL_FOLDER if _USUAL_FOLDER.is_dir() else Path()
    with listen(Site(root, registry), port) as server, suppress(KeyboardInterrupt):
        shown = printable(str(root.resolve()))
        click.echo(f"The runs under {shown} are at {server.address} until you press Ctrl-C.")
        if launch:
            click.launch(server.address)
        server.serve_forever()
