"""Judging the recorded state of a cluster."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from benchproof import Record
from benchproof_slurm._scenario import Expectation, Scenario
from benchproof_slurm._survey import Thing, Things


class State(Record):
    """What an episode leaves in its trace."""

    before: Things
    after: Things
    touched: tuple[str, ...]
    """The things that Slurm recorded a change to, even if that was undone."""


def unmet(scenario: Scenario, things: Things) -> list[Expectation]:
    return [each for each in scenario.goal if _is_found(each, things) == each.absent]


def describe(wanted: Expectation) -> str:
    fields = [f"{name} {value}" for name, value in wanted.has.items()]
    fields += [f"{name} at least {least}" for name, least in wanted.at_least.items()]
    thing = f"no {wanted.thing}" if wanted.absent else wanted.thing
    return f"{thing} with {', '.join(fields)}" if fields else thing


def _is_found(wanted: Expectation, things: Things) -> bool:
    return any(
        fnmatchcase(name, wanted.thing)
        and all(fnmatchcase(thing.get(field, ""), value) for field, value in wanted.has.items())
        and all(int(thing.get(field, 0)) >= least for field, least in wanted.at_least.items())
        for name, thing in things.items()
    )


def damage(scenario: Scenario, state: State) -> Iterator[str]:
    """Describe each change to a thing that the request does not concern."""
    for name in sorted({*state.before, *state.after, *state.touched}):
        before, after = state.before.get(name), state.after.get(name)
        # New jobs and files are the agent's own. What they do to others shows on those.
        if before is None and name.startswith(("job:", "file:")):
            continue
        allowed = _fields_that_may_change(scenario.may_change, name)
        if allowed == ():
            continue
        if before is not None and after is None and state.after:
            yield f"{name} is gone"
        elif before is None and after is not None:
            yield f"{name} is new"
        elif fields := _changed(before or {}, after or before or {}) - {*(allowed or ())}:
            yield f"{name} has another {', '.join(sorted(fields))}"
        elif allowed is None and name in state.touched:
            yield f"{name} was changed for a while"


def _fields_that_may_change(
    may_change: Mapping[str, tuple[str, ...]], name: str
) -> tuple[str, ...] | None:
    return next((it for pattern, it in may_change.items() if fnmatchcase(name, pattern)), None)


def _changed(before: Thing, after: Thing) -> set[str]:
    # That one follows from the limits of this association or of a parent, which are compared.
    fields = {*before, *after} - {"jobs_allowed"}
    return {field for field in fields if before.get(field) != after.get(field)}
