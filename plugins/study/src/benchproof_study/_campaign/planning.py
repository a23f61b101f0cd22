"""Reading a plan, and naming all its mistakes at once."""

import difflib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import RootModel, ValidationError

from benchproof import Registry, UsageError, read_toml
from benchproof_study._campaign.keys import PlannedFactor, spell
from benchproof_study._campaign.placeholders import command_mistakes
from benchproof_study._campaign.plan import RESERVED_PREFIX, SECONDS, Plan
from benchproof_study._reading.levels import level_keys
from benchproof_study._reading.results import MAX_FACTORS, MAX_LEVELS, MAX_OUTCOMES
from benchproof_tables import fold

_MISTAKES_SHOWN = 30
_MAX_CONSTRAINTS = 200


def read_plan(path: Path, registry: Registry) -> Plan:
    return make_plan(read_toml(path, RootModel[dict[str, Any]]).root, registry, str(path))


def make_plan(keys: dict[str, Any], registry: Registry, where: str) -> Plan:
    plan, mistakes = _typed(keys)
    if plan is not None:
        mistakes += _mistakes(plan, registry)
        if not mistakes:
            if len(plan.candidates):
                return plan
            mistakes.append("forbidden: it rules out every configuration, or nearly so")
    raise refusal(f"{where} cannot be used:", mistakes)


def refusal(heading: str, mistakes: list[str]) -> UsageError:
    shown = mistakes[:_MISTAKES_SHOWN]
    if len(mistakes) > len(shown):
        shown.append(f"and {len(mistakes) - len(shown):,} more")
    return UsageError("\n  ".join([heading, *shown]))


def hint(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), 1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def _typed(keys: dict[str, Any]) -> tuple[Plan | None, list[str]]:
    """Name the keys of the wrong type, and make a plan of the rest so that it is checked too."""
    try:
        return Plan.model_validate(keys), []
    except ValidationError as error:
        problems = error.errors()
    mistakes = []
    for problem in problems:
        *above, key = _as_typed(problem["loc"], keys)
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "missing":
            message = "missing"
        elif above and key in Plan.model_fields:
            message = f"move this key above the first [table], or it belongs to {above[0]!r}"
        elif problem["type"] == "extra_forbidden":
            known = PlannedFactor.model_fields if above[:1] == ["factors"] else Plan.model_fields
            message = f"unknown key{hint(str(key), known)}"
        parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in (*above, key))
        mistakes.append(f"{''.join(parts)[1:]}: {message}")
    wrong = {problem["loc"][0] for problem in problems}
    if wrong & {"outcome", "factors"}:
        return None, mistakes
    if "environment" in wrong:
        wrong.add("command")
    return Plan.model_validate({key: keys[key] for key in keys.keys() - wrong}), mistakes


def _as_typed(path: tuple[int | str, ...], keys: dict[str, Any]) -> tuple[int | str, ...]:
    """Leave out the steps that stand for a plain list of levels, or for a lone outcome."""
    if path[0] == "outcome" and not isinstance(keys.get("outcome"), list):
        return path[:1]
    has_levels = path[0] == "factors" and path[2:3] == ("levels",)
    if has_levels and not isinstance(keys["factors"][path[1]], dict):
        return (*path[:2], *path[3:])
    return path


def _mistakes(plan: Plan, registry: Registry) -> Iterator[str]:
    if len(plan.factors) > MAX_FACTORS or sum(map(len, plan.spellings.values())) > MAX_LEVELS:
        yield f"factors: the limit is {MAX_FACTORS} factors and {MAX_LEVELS} levels in all"
        return
    if len(plan.rules) + len(plan.forbidden) > _MAX_CONSTRAINTS:
        yield f"rules and forbidden: the limit is {_MAX_CONSTRAINTS} entries in all"
        return
    yield from _name_mistakes(plan)
    for name, levels in plan.spellings.items():
        if len(levels) < 2:
            yield f"factors.{name}: give two or more levels"
        # In quotes, "3.1" and "3.10" are two levels.
        as_written = all(isinstance(level, str) for level in plan.factors[name].levels or [0])
        keys = list(map(level_keys(levels, ".", as_written=as_written).__getitem__, levels))
        for place, key in enumerate(keys):
            if (first := keys.index(key)) < place:
                yield f"factors.{name}: {levels[first]!r} and {levels[place]!r} are the same level"
        for guard, named in plan.factors[name].when.items():
            yield from _unknown(plan, f"factors.{name}.when", guard, named)
        if _depends_on_itself(plan, name):
            yield f"factors.{name}.when: a factor cannot depend on itself, even through others"
    for number, rule in enumerate(plan.rules, start=1):
        yield from _unknown(plan, f"rules[{number}].inert", rule.inert, [])
        yield from _unknown(plan, f"rules[{number}].when", rule.when, [rule.equals])
        if rule.inert == rule.when:
            yield f"rules[{number}]: a rule needs two different factors"
    for number, combination in enumerate(plan.forbidden, start=1):
        for name, named in combination.items():
            yield from _unknown(plan, f"forbidden[{number}]", name, named)
    if plan.deterministic and plan.replicates > 1:
        yield "replicates: a deterministic run gives the same value again, so drop one of the keys"
    fitters = [plugin.name for plugin in registry.plugins("fitters")]
    if plan.fitter not in fitters and not plan.fitter.endswith(".py"):
        yield f"fitter: {plan.fitter!r} is none of {', '.join(fitters)}"
    yield from command_mistakes(plan)


def _depends_on_itself(plan: Plan, name: str) -> bool:
    chain = list(plan.factors[name].when)
    for link in chain:
        guards = plan.factors[link].when if link in plan.factors else ()
        chain += [guard for guard in guards if guard not in chain]
    return name in chain


def _name_mistakes(plan: Plan) -> Iterator[str]:
    if not len(plan.outcomes) == len(plan.outcome) <= MAX_OUTCOMES:
        yield f"outcome: name up to {MAX_OUTCOMES}, and each once"
    earlier: dict[str, str] = {}
    for name in [*plan.outcomes, *plan.factors]:
        if fold(name) in earlier:
            yield f"{name!r}: a table could not tell this name from {earlier[fold(name)]!r}"
        earlier[fold(name)] = name
        if fold(name).startswith(RESERVED_PREFIX) and (name != SECONDS or name in plan.factors):
            yield f"{name!r}: names that start with {RESERVED_PREFIX!r} are reserved"
        if not name or name != name.strip() or not name.isprintable() or set(name) & set("={}"):
            yield f"{name!r}: a name is one line, without =, braces, or spaces at its ends"


def _unknown(plan: Plan, where: str, factor: str, levels: Iterable[object]) -> Iterator[str]:
    if factor not in plan.factors:
        yield f"{where}: there is no factor {factor!r}{hint(factor, plan.factors)}"
        return
    if levels and factor in plan.ranges:
        yield f"{where}: {factor} is a range, and only a factor with levels can be used here"
        return
    for level in levels:
        if plan.find(factor, level) is None:
            known = ", ".join(plan.spellings[factor])
            yield f"{where}: {factor} has no level {spell(level)!r}, only {known}"
