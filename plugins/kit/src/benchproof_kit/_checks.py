"""Finding the checks that apply to a plugin, and running one."""

import unittest
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchproof import Check, Json, Registry, ScoringProfile, UsageError
from benchproof_kit import _echo
from benchproof_kit._promises import adapter, common, family, fitter, profile, reporter
from benchproof_kit._subject import BrokenPromise, NotApplicable, Subject, with_probes

Promise = Callable[[Subject], None]

DOES_NOT_LOAD = "it does not load"

# Beside these, a plugin of any kind must load.
PROMISES: dict[str, Sequence[Promise]] = {
    "families": family.PROMISES,
    "adapters": adapter.PROMISES,
    "fitters": fitter.PROMISES,
    "profiles": profile.PROMISES,
    "reporters": reporter.PROMISES,
}


@dataclass(frozen=True)
class PluginCheck:
    """One promise of one plugin. Its `str` names both, as in `families-riddles-loads`."""

    _subject: Subject
    _promise: Promise

    def __str__(self) -> str:
        return f"{self._subject.kind}-{self._subject.name}-{self._promise.__name__}"

    def __call__(self) -> None:
        """Raise AssertionError if it is broken, or `unittest.SkipTest`, which pytest knows."""
        try:
            self._check()
        except NotApplicable as reason:
            raise unittest.SkipTest(str(reason)) from None

    def outcome(self) -> Check:
        """Return the result, and raise nothing."""
        about = {
            "name": self._promise.__name__,
            "subject": f"{self._subject.kind}/{self._subject.name}",
        }
        try:
            self._check()
        except NotApplicable as reason:
            return Check(**about, outcome="skipped", detail=str(reason))
        except (BrokenPromise, UsageError) as fault:
            return Check(**about, outcome="failed", detail=str(fault))
        except Exception as error:
            return Check(**about, outcome="failed", detail=f"{type(error).__name__}: {error}")
        return Check(**about, outcome="passed")

    def _check(self) -> None:
        if self._promise is not common.loads:
            try:
                common.loads(self._subject)
            except UsageError:
                raise NotApplicable(DOES_NOT_LOAD) from None
        self._promise(self._subject)


def checks(
    name: str,
    *,
    family: str | None = None,
    options: Mapping[str, Json] | None = None,
    adapter_options: Mapping[str, Json] | None = None,
    registry: Registry | None = None,
) -> list[PluginCheck]:
    """List the checks of every plugin that has this name, or comes from this distribution.

    An adapter may be named with its argument, and plays `family`, or else the first that it can.
    A profile may be a TOML file. `options` are those of the family that is checked or played.
    """
    installed = (registry or Registry()).copy()
    if name.lower().endswith(".toml") and Path(name).is_file():
        scoring = ScoringProfile.from_toml(Path(name))
        # With its suffix, the name would be taken for a path again.
        name = f"{Path(name).stem}-file"
        installed.add("profiles", name, scoring)
    probing, found = with_probes(installed), list[PluginCheck]()
    for kind in installed.kinds():
        promises = (common.loads, *PROMISES.get(kind, ()))
        for plugin in installed.plugins(kind):
            spec = name if kind == "adapters" and ":" in name else plugin.name
            if name not in (plugin.distribution, spec) or spec.partition(":")[0] != plugin.name:
                continue
            played = plugin.name if kind == "families" else family or _echo.NAME
            subject = Subject(kind, spec, probing, played, options or {}, adapter_options or {})
            found += [PluginCheck(subject, promise) for promise in promises]
    if not found and name.endswith(".py"):
        raise UsageError(
            "Only installed plugins can be checked. 'benchproof plugin new' starts a package."
        )
    if not found:
        raise UsageError(
            f"No plugin or distribution is named {name!r}. Install it first, as with "
            "'pip install ./FOLDER'. 'benchproof doctor' lists what is installed."
        )
    return found
