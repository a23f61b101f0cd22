"""What each address of the viewer shows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from benchproof import Registry, UsageError, digest
from benchproof_html._episode import episode_markup
from benchproof_html._images import inline_picture
from benchproof_html._page import write_template
from benchproof_html._reporter import write_runs
from benchproof_html._viewer.shelf import Listing, NotFound, Shelf

Query = Mapping[str, Sequence[str]]


class Page(NamedTuple):
    version: str
    """Known before the page is written, so that one which has not changed need not be."""
    write: Callable[[TextIO], object]


class Site:
    def __init__(self, folder: Path, registry: Registry) -> None:
        self._shelf = Shelf(folder, registry)
        self._registry = registry

    def page(self, path: str, query: Query) -> Page:
        """Raise NotFound, or UsageError for a run that cannot be read."""
        names = list(dict.fromkeys(query.get("run", ())))
        if path == "/runs" and names:
            version = self._version(names)
            return Page(version, partial(self._write_runs, names, version))
        if path in ("/", "/runs"):
            names = self._shelf.names()
            version = self._version(names)
            return Page(version, partial(self._write_list, names, version))
        if path == "/episode" and len(names) == 1:
            return Page("", partial(self._write_episode, names[0], query))
        raise NotFound("There is no such page.")

    def _version(self, names: Sequence[str]) -> str:
        return digest([[name, self._shelf.version(name)] for name in names])

    def _write_list(self, names: Sequence[str], version: str, out: TextIO) -> None:
        listed: dict[str, Listing] = {}
        unreadable: dict[str, str] = {}
        for name in names:
            try:
                listed[name] = self._shelf.listing(name)
            except UsageError as error:
                unreadable[name] = str(error)
        newest_first = sorted(listed.items(), key=lambda each: -each[1].created.timestamp())
        context = {"folder": self._shelf.folder, "runs": newest_first, "unreadable": unreadable}
        write_template(out, "shelf.html", version=version, **context)

    def _write_runs(self, names: Sequence[str], version: str, out: TextIO) -> None:
        ledgers = [self._shelf.open(name).ledger for name in names]
        write_runs(out, ledgers, self._registry, version=version)

    def _write_episode(self, name: str, query: Query, out: TextIO) -> None:
        task, repeat = (query.get(key, [""])[0] for key in ("task", "repeat"))
        (_, ledger, panels), episode = self._shelf.episode(name, task, repeat)
        picture = partial(inline_picture, ledger.run.path)
        out.write(episode_markup(ledger.run, episode, panels, picture, whole=True))
