"""Labelling the sites of one declaration, by renaming it and letting the check judge.

The rename starts at the declaration and spreads to where the check's errors point, until the check
passes. The other sites are then given the new name too, many at a time, to see which of them the
check refuses. A failure proves something only through an error that has the old or the new name
in it, so that a flaky test or a loop without end can cost a label but cannot make one.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from benchproof_usages._draw.checking import Checker, Rename
from benchproof_usages._draw.errors import Blame, Outcome, blame
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.syntax import Site

_MOST_CHECKS_TO_SPREAD = 40
_MOST_CHECKS_OF_DECLARATIONS = 3
_USES = ("use", "keyword", "store")


class NoCase(Exception):
    """The check cannot label this declaration. The message says why."""


@dataclass(frozen=True)
class Labels:
    required: Collection[Site]
    excluded: Collection[Site]
    linked: Collection[Site]
    """Allowed: renamed with the declaration, as imports and overrides are, or its other names."""
    undecided: Collection[Site]
    """Allowed: the check cannot tell."""
    checks: int


class Labeller:
    """Use once: `await Labeller(index, checker, declaration).label()`."""

    def __init__(self, index: Index, checker: Checker, declaration: Site) -> None:
        self._index, self._checker, self._declaration = index, checker, declaration
        self._old, self._new = declaration.name, index.new_name(declaration.name)
        self._sites = set(index.sites(self._old))
        self._twins = set(index.twins(declaration))
        self._renamed: set[Site] = set()
        self._required: set[Site] = set()
        self._guesses: list[Site] = []
        self._wrong_guesses: set[Site] = set()
        self._checks = 0
        self._is_alone = True
        """Whether all that is renamed so far is known to be this declaration and no other."""

    async def label(self) -> Labels:
        """Raises NoCase if no rename passes, or if the check sees no usage."""
        await self._spread()
        await self._confirm_guesses()
        if not self._required:
            raise NoCase("the check sees no usage of it")
        others = self._sites - self._renamed
        excluded = await self._exclude_uses(others) | await self._exclude_declarations(others)
        linked = (self._renamed - self._required) | set(self._other_names())
        if len(self._twins) == 1:
            linked.remove(self._declaration)
        return Labels(self._required, excluded, linked, others - excluded, self._checks)

    async def _check(
        self, sites: Collection[Site], watched: Collection[Site], *, thorough: bool = False
    ) -> Outcome:
        self._checks += 1
        rename = Rename(frozenset(sites), self._new, self._declaration.is_member)
        return await self._checker.run(rename, watched, self._sites if thorough else ())

    def _blames(self, outcome: Outcome, name: str, sites: Collection[Site]) -> list[Blame]:
        found = (blame(error, sites) for error in outcome.errors if error.names(name))
        return list(filter(None, found))

    def _rename(self, sites: Collection[Site]) -> None:
        scopes = {(site.path, site.scope) for site in sites if site.role not in _USES}
        echoes = {site for site in self._sites if site.role == "echo"}
        self._renamed |= {*sites, *(site for site in echoes if (site.path, site.scope) in scopes)}

    async def _spread(self) -> None:
        self._rename(self._twins)
        kin = self._index.kin(self._declaration)
        while self._checks < _MOST_CHECKS_TO_SPREAD:
            outcome = await self._check(self._renamed, self._sites - self._renamed, thorough=True)
            if outcome.timed_out:
                raise NoCase("the check does not end once it is renamed")
            if self._take_back_a_guess(outcome) or self._follow_errors(outcome):
                continue
            if outcome.passed and kin <= self._renamed:
                return
            if not (self._required or self._guesses):
                raise NoCase("the check sees no usage of it")
            if relatives := kin - self._renamed or self._declarations_blamed(outcome):
                self._is_alone = False
                self._rename(relatives)
            elif await self._try_silent_sites():
                return
            else:
                break
        raise NoCase("no rename was found that passes the check")

    def _follow_errors(self, outcome: Outcome) -> bool:
        """Rename the sites at which the check misses the old name."""
        unrenamed = self._sites - self._renamed - self._wrong_guesses
        found = set()
        for suspects, is_certain in self._blames(outcome, self._old, unrenamed):
            site = next((each for each in suspects if each.role != "declaration"), None)
            if site is None or site in found:
                continue
            found.add(site)
            if not is_certain:
                self._guesses.append(site)
            elif self._is_alone and site.role in _USES:
                self._required.add(site)
        self._rename(found)
        return bool(found)

    def _take_back_a_guess(self, outcome: Outcome) -> bool:
        """Undo the guesses at which the check refuses the new name."""
        wrong = {
            max(suspects, key=self._guesses.index)
            for suspects, _ in self._blames(outcome, self._new, self._guesses)
        }
        # An error at a site that is sure to belong says nothing against a guess beside it.
        wrong -= {
            site
            for error in outcome.errors
            if (sure := blame(error, self._renamed)) and sure.is_certain
            if sure.suspects[0] not in self._guesses and (guess := blame(error, self._guesses))
            for site in guess.suspects
        }
        self._wrong_guesses |= wrong
        self._renamed -= wrong
        self._guesses = [site for site in self._guesses if site not in wrong]
        return bool(wrong)

    def _declarations_blamed(self, outcome: Outcome) -> set[Site]:
        """Those that an error points at, or else those of the types that it names."""
        declarations = {site for site in self._sites - self._renamed if site.role == "declaration"}
        errors = [each for each in outcome.errors if each.names(self._old) or each.names(self._new)]
        blames = (blame(error, declarations) for error in errors)
        return {found.suspects[0] for found in blames if found and found.is_certain} or {
            site
            for site in declarations
            if site.scope.owner and site.scope.level == self._declaration.scope.level
            if any(error.concerns(site.scope.owner) for error in errors)
        }

    async def _try_silent_sites(self) -> bool:
        """Try the sites that go wrong without an error of their own, as `point.x = 1` does."""
        unrenamed = sorted(self._sites - self._renamed)
        stores = [site for site in unrenamed if site.role == "store"]
        texts = [site for site in unrenamed if site.role in ("text", "echo")]
        groups = [(*stores,), (*texts,), (*stores, *texts), *((site,) for site in stores[:4])]
        for group in filter(None, dict.fromkeys(groups)):
            if (await self._check(self._renamed | set(group), group, thorough=True)).passed:
                self._renamed |= set(group)
                self._guesses += group
                return True
        return False

    async def _confirm_guesses(self) -> None:
        """Leave each out of the rename that passes, which must then fail."""
        for site in self._guesses if self._is_alone else ():
            if site.role not in _USES or site in self._required:
                continue
            outcome = await self._check(self._renamed - {site}, [site])
            if site.role == "store":
                # It raises nothing itself, so the same tests must be seen to pass with it.
                failed = not (outcome.passed or outcome.timed_out)
                needed = failed and (await self._check(self._renamed, [site])).passed
            else:
                needed = any(
                    error.names(self._old) and error.is_near(site) for error in outcome.errors
                )
            if needed:
                self._required.add(site)

    async def _exclude_uses(self, others: set[Site]) -> set[Site]:
        """Find the sites at which the check refuses the new name, though the declaration has it."""
        excluded: set[Site] = set()
        seen = {site for site in others if self._checker.reaches(site)}
        # What is written under one name can be read under it, whatever the declaration is called.
        stores = {site for site in seen if site.role == "store"}
        for roles in (_USES, ("binding",)):
            pending = {site for site in seen if site.role in roles}
            held_back: set[Site] = set()
            while pending:
                tried = pending - held_back
                renamed = tried | (stores - excluded if roles == _USES else set())
                outcome = await self._check(self._renamed | renamed, tried)
                blames = self._blames(outcome, self._new, renamed)
                refused = {found.suspects[0] for found in blames if found.is_certain} & tried
                crowded = {site for found in blames for site in found.suspects[1:]} & tried
                excluded |= refused
                if refused or (crowded and crowded != tried):
                    pending -= refused
                    held_back = set() if refused else held_back | crowded
                else:
                    pending -= tried
                    held_back = set()
        return excluded

    async def _exclude_declarations(self, others: set[Site]) -> set[Site]:
        """Find the other declarations whose own usages miss them once they are renamed."""
        uses = {site for site in others if site.role in _USES and self._checker.reaches(site)}
        declarations = sorted(site for site in others if site.role == "declaration")
        excluded: set[Site] = set()
        for group in list(_groups_apart(declarations))[:_MOST_CHECKS_OF_DECLARATIONS]:
            twins = {site: self._index.twins(site) for site in group}
            watched = {site: {use for use in uses if _can_see(use, site)} for site in group}
            if not (all_watched := set().union(*watched.values())):
                continue
            outcome = await self._check(self._renamed.union(*twins.values()), all_watched)
            missed = {found.suspects[0] for found in self._blames(outcome, self._old, uses)}
            excluded.update(
                twin for site in group if missed & watched[site] for twin in twins[site]
            )
        return excluded

    def _other_names(self) -> Iterator[Site]:
        """The sites of its aliases, which a rename leaves alone but a server may follow."""
        aliases = {site.alias for site in self._renamed}
        for alias in filter(None, aliases - {self._old}):
            yield from self._index.sites(alias)
        own_type = self._index.language.own_type
        if own_type and self._declaration.kind in ("type", "interface"):
            paths = {site.path for site in self._renamed}
            yield from (site for site in self._index.sites(own_type) if site.path in paths)


def _can_see(use: Site, declaration: Site) -> bool:
    scope = declaration.scope
    return scope.level != "locals" or (use.path == declaration.path and use.line in scope.lines)


def _groups_apart(declarations: Sequence[Site]) -> Iterator[list[Site]]:
    """Group declarations so that no usage can belong to two in a group: locals, and then each."""
    apart: list[Site] = []
    for site in declarations:
        if site.scope.level == "locals" and not any(
            _can_see(site, other) or _can_see(other, site) for other in apart
        ):
            apart.append(site)
    if apart:
        yield apart
    scopes = {
        (site.path, site.scope): site for site in declarations if site.scope.level != "locals"
    }
    yield from ([site] for site in scopes.values())
