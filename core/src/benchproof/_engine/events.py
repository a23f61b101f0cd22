"""Events that any number of listeners can follow, such as progress bars and exporters."""

import logging
from collections.abc import Iterable
from pathlib import Path

import pluggy

from benchproof._base.errors import PluginError
from benchproof._contracts.manifest import Manifest
from benchproof._contracts.records import Episode
from benchproof._plugins.registry import Registry, for_one_run
from benchproof._store.run import Run

_hookspec = pluggy.HookspecMarker("benchproof")
_logger = logging.getLogger("benchproof")

hookimpl = pluggy.HookimplMarker("benchproof")
"""Marks a listener's method. It may take fewer arguments than the event has."""


class _Specification:
    @_hookspec
    def run_started(self, manifest: Manifest, path: Path, pending: int) -> None:
        """A run or a resume is about to work on `pending` episodes."""

    @_hookspec
    def episode_finished(self, episode: Episode) -> None:
        """An episode is safe in the journal."""

    @_hookspec
    def run_finished(self, run: Run) -> None:
        """The report is written."""


class Events:
    """Tells listeners what happens. One that fails is named and dropped, and the run goes on."""

    def __init__(self, registry: Registry, listeners: Iterable[object]) -> None:
        self._managers: dict[str, pluggy.PluginManager] = {}
        # Listeners cannot change a score, so they stay out of the run's pinned plugins.
        registry = for_one_run(registry)
        for plugin in registry.plugins("listeners"):
            try:
                self._register(str(plugin), registry.load("listeners", plugin.name)())
            except PluginError as error:
                _logger.warning("%s", error)
            except Exception as error:
                _logger.warning("The %s is left out: %s", plugin, error)
        for number, listener in enumerate(listeners, start=1):
            self._register(f"listener {number} ({type(listener).__name__})", listener)

    def _register(self, name: str, listener: object) -> None:
        # A manager each, because pluggy stops calling at the first exception.
        manager = pluggy.PluginManager("benchproof")
        manager.add_hookspecs(_Specification)
        manager.register(listener)
        manager.check_pending()
        self._managers[name] = manager

    def fire(self, event: str, **arguments: object) -> None:
        for name, manager in list(self._managers.items()):
            try:
                getattr(manager.hook, event)(**arguments)
            except Exception as error:
                _logger.warning("The %s failed in %s and is left out: %r", name, event, error)
                del self._managers[name]
