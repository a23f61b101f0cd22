"""How a family adds panels, and how the page survives one that fails."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeAlias, TypeVar

from pydantic import TypeAdapter, ValidationError

from benchproof import BenchproofError, Episode, Registry, Result, Run, explain
from benchproof_html._panels import Panel, Value, Where

Scope: TypeAlias = Literal["run", "episode", "runs"]

_KIND = "panels"
_MARK = "_panel_scope"
_LONGEST_REASON = 600
_COLUMNS = TypeAdapter(Where, config={"allow_inf_nan": False, "defer_build": True})
_logger = logging.getLogger("benchproof")

_OfRun = TypeVar("_OfRun", bound=Callable[[Any, Run], Iterable[Panel]])
_OfEpisode = TypeVar("_OfEpisode", bound=Callable[[Any, Run, Episode], Iterable[Panel]])
_OfRuns = TypeVar("_OfRuns", bound=Callable[[Any, Sequence[Run]], Iterable[Panel]])


class Panels:
    """A family's own panels. Register the class in `benchproof.panels`, by the family's name.

    One instance is built for each page. Mark any number of its methods with `for_run`,
    `for_episode` or `for_runs`. Each yields panels, or none, and they are shown in the order of
    the methods. One that raises is named on the page, and the others are still shown.
    """

    def __init__(self, registry: Registry) -> None:
        self.registry = registry

    def columns(self, run: Run, result: Result) -> Mapping[str, Value]:
        """Return more columns for an episode's row, by name.

        A figure that counts episodes by such a column can link to exactly those that it counted.
        It is called for each of a run's results, after the run's panels have been made.
        """
        return {}


def for_run(method: _OfRun) -> _OfRun:
    """Call `method(run)` once for each run.

    The run may be unfinished. `run.episodes()` raises UsageError if the traces are absent, which
    the page then gives as the reason for the gap. Keep no more of them than the panel needs.
    """
    setattr(method, _MARK, "run")
    return method


def for_episode(method: _OfEpisode) -> _OfEpisode:
    """Call `method(run, episode)` for episodes whose transcript is shown, failed ones too."""
    setattr(method, _MARK, "episode")
    return method


def for_runs(method: _OfRuns) -> _OfRuns:
    """Call `method(runs)` for the two or more runs of a leaderboard, some maybe unfinished."""
    setattr(method, _MARK, "runs")
    return method


@dataclass(frozen=True)
class Gap:
    """Stands where panels could not be made."""

    name: str
    reason: str


def guarded(
    name: str, make: Callable[[], Iterable[Panel]], warned: set[str]
) -> Iterator[Panel | Gap]:
    """Yield the panels that `make` does, up to any failure, and warn once for each name."""
    try:
        for panel in make():
            if not isinstance(panel, Panel):
                raise TypeError(f"{type(panel).__name__} is not a kind of panel")
            yield panel
    except Exception as error:
        yield _gap(name, error, warned)


def _gap(name: str, error: Exception, warned: set[str]) -> Gap:
    gap = Gap(name, _reason(error))
    # A panel of episodes may fail a thousand times.
    if name not in warned:
        warned.add(name)
        _logger.warning("%s could not be made: %s", name, gap.reason, exc_info=error)
    return gap


def _reason(error: Exception) -> str:
    if isinstance(error, BenchproofError):
        return str(error)[:_LONGEST_REASON]
    detail = explain(error) if isinstance(error, ValidationError) else error
    return f"{type(error).__name__}: {detail}"[:_LONGEST_REASON]


class FamilyPanels:
    """The plugin of one family, which may be absent or broken."""

    def __init__(self, registry: Registry, family: str) -> None:
        self._methods: list[tuple[Scope, str, Callable[..., Iterable[Panel]]]] = []
        self._fault: Gap | None = None
        self._warned: set[str] = set()
        self._family = family
        self._plugin = Panels(registry)
        self.gap_in_columns: Gap | None = None
        # Only what is installed is loaded, and never a file that the run names.
        if all(plugin.name != family for plugin in registry.plugins(_KIND)):
            return
        try:
            self._plugin = plugin = registry.load(_KIND, family, Panels)(registry)
        except Exception as error:
            self._fault = _gap(f"The panels of {family}", error, self._warned)
            return
        members = {
            name: member
            for owner in reversed(type(plugin).__mro__)
            for name, member in vars(owner).items()
        }
        for name, member in members.items():
            if scope := getattr(member, _MARK, None):
                title = f"The panel '{name.replace('_', ' ').strip()}' of {family}"
                self._methods.append((scope, title, getattr(plugin, name)))

    def offers(self, scope: Scope) -> bool:
        return any(own == scope for own, _, _ in self._methods)

    def columns(self, run: Run, result: Result) -> Where:
        try:
            return _COLUMNS.validate_python(self._plugin.columns(run, result))
        except Exception as error:
            self.gap_in_columns = _gap(f"Some columns of {self._family}", error, self._warned)
            return {}

    def gather(self, scope: Scope, *arguments: object) -> list[Panel | Gap]:
        if self._fault and scope != "episode":
            return [self._fault]
        return [
            panel
            for own, title, method in self._methods
            if own == scope
            for panel in guarded(title, partial(method, *arguments), self._warned)
        ]
