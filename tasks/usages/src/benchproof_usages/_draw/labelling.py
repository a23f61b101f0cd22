"""Labelling the sites of one declaration, by renaming it and letting the check judge.

Once a rename passes, the other sites are given the new name too, many at a time, to see at which
of them the check refuses it. Only an error with the name in it counts, so that a test which fails
for another reason, or a loop without end, can cost a label but cannot make one.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from benchproof_usages._draw.checking import Checker
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.spreading import Spread
from benchproof_usages._draw.syntax import Site
from benchproof_usages._draw.trial import USES, Trial, blames, surely_blamed

_MOST_CHECKS_OF_DECLARATIONS = 3


@dataclass(frozen=True)
class Labels:
    required: Collection[Site]
    excluded: Collection[Site]
    linked: Collection[Site]
    """Allowed: renamed with the declaration, as imports and overrides are, or its other names."""
    undecided: Collection[Site]
    """Allowed: the check did not tell."""
    renamed: Collection[Site]
    """The rename that passes."""
    checks: int


async def label(index: Index, checker: Checker, declaration: Site) -> Labels:
    """Raises NoCase if no rename passes, or if the check sees no usage."""
    trial = Trial(index, checker, declaration)
    spread = Spread(trial)
    await spread.run()
    renamed = spread.renamed
    others = trial.sites - renamed
    reached = {site for site in others if checker.reaches(site)}
    uses = {site for site in reached if site.role in USES}
    imports = {site for site in reached if site.role == "binding"}
    declarations = sorted(site for site in others if site.role == "declaration")
    excluded = {
        *await _refused(trial, renamed, uses),
        *await _refused(trial, renamed, imports),
        *await _missed(trial, renamed, declarations, uses),
    }
    linked = (renamed - spread.required) | set(_other_names(trial, renamed))
    if len(index.twins(declaration)) == 1:
        linked.remove(declaration)
    return Labels(spread.required, excluded, linked, others - excluded, renamed, trial.checks)


async def _refused(trial: Trial, renamed: set[Site], sites: set[Site]) -> set[Site]:
    """Find the sites at which the check refuses the new name, though the declaration has it."""
    # What is written under the old name can be read under it, whatever the declaration is called.
    stores = {site for site in sites if site.role == "store"}
    refused: set[Site] = set()
    pending, held_back = set(sites), set[Site]()
    while pending:
        tried = pending - held_back
        added = tried | (stores - refused)
        outcome = await trial.check(renamed | added, tried)
        found = surely_blamed(outcome, trial.new, added) & tried
        # An error without a column cannot choose between two sites of a line.
        crowded = {site for each in blames(outcome, trial.new, added) for site in each.suspects[1:]}
        if not found and set() < (crowded := crowded & tried) < tried:
            held_back |= crowded
            continue
        # One error may hide others, so the rest are tried again until a check finds nothing.
        refused |= found
        pending -= found or tried
        held_back = set()
    return refused


async def _missed(
    trial: Trial, renamed: set[Site], declarations: Sequence[Site], uses: set[Site]
) -> set[Site]:
    """Find the other declarations whose own usages miss them once they are renamed."""
    missed: set[Site] = set()
    for group in list(_groups_apart(declarations))[:_MOST_CHECKS_OF_DECLARATIONS]:
        watched = {use for use in uses if any(_can_see(use, site) for site in group)}
        if not watched:
            continue
        twins = {site: trial.index.twins(site) for site in group}
        outcome = await trial.check(renamed.union(*twins.values()), watched)
        broken = surely_blamed(outcome, trial.old, watched)
        for site in group:
            if any(_can_see(use, site) for use in broken):
                missed.update(twins[site])
    return missed


def _can_see(use: Site, declaration: Site) -> bool:
    scope = declaration.scope
    return scope.level != "locals" or (use.path == declaration.path and use.line in scope.lines)


def _groups_apart(declarations: Sequence[Site]) -> Iterator[list[Site]]:
    """Group declarations so that no usage can belong to two in a group: locals, and then each."""
    apart: list[Site] = []
    wider = {}
    for site in declarations:
        if site.scope.level != "locals":
            wider[site.path, site.scope] = site
        elif not any(_can_see(site, other) or _can_see(other, site) for other in apart):
            apart.append(site)
    if apart:
        yield apart
    yield from ([site] for site in wider.values())


def _other_names(trial: Trial, renamed: set[Site]) -> Iterator[Site]:
    """The sites of its aliases, which a rename leaves alone but a server may follow."""
    for alias in filter(None, {site.alias for site in renamed} - {trial.old}):
        yield from trial.index.sites(alias)
    own_type = trial.index.language.own_type
    if own_type and trial.declaration.kind in ("type", "interface"):
        paths = {site.path for site in renamed}
        yield from (site for site in trial.index.sites(own_type) if site.path in paths)
