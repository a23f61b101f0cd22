"""Finding a rename that passes the check, and the sites that it cannot do without.

The rename starts at the declaration and spreads to wherever the check misses the old name. A site
that is missed while only this declaration and its imports are renamed is a usage of it. Overrides
and the like are renamed afterwards, and what they draw in may be theirs, so it is not required.
"""

from collections.abc import Collection

from benchproof_usages._draw.errors import Outcome
from benchproof_usages._draw.syntax import Site
from benchproof_usages._draw.trial import USES, NoCase, Trial, blames, surely_blamed

_MOST_CHECKS = 40
_STORES_TRIED_ALONE = 4
_UNSEEN = "the check sees no usage of it"


class Spread:
    """After `run`, `renamed` passes the check, and `required` is a part of it."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.renamed: set[Site] = set()
        self.required: set[Site] = set()
        self._guesses: list[Site] = []
        """Renamed for an error that was only near them, or that pointed nowhere."""
        self._wrong_guesses: set[Site] = set()
        self._is_alone = True
        """Whether no other declaration has been renamed."""

    async def run(self) -> None:
        await self._spread()
        for site in self._guesses if self._is_alone else ():
            if site.role in USES and await self._is_needed(site):
                self.required.add(site)
        if not self.required:
            raise NoCase(_UNSEEN)

    async def _spread(self) -> None:
        trial = self._trial
        self._rename([trial.declaration])
        kin = trial.index.kin(trial.declaration)
        while trial.checks < _MOST_CHECKS:
            has_usages = bool(self.required or self._guesses)
            may_be_last = has_usages and kin <= self.renamed
            outcome = await trial.check(self.renamed, self._unrenamed(), thorough=may_be_last)
            if outcome.timed_out:
                raise NoCase("the check does not end once it is renamed")
            if outcome.passed and may_be_last:
                return
            if self._take_back(outcome) or self._follow_errors(outcome):
                continue
            if not has_usages:
                raise NoCase(_UNSEEN)
            if relatives := kin - self.renamed or self._declarations_blamed(outcome):
                self._is_alone = False
                self._rename(relatives)
            elif await self._try_silent_sites():
                return
            else:
                break
        raise NoCase("no rename was found that passes the check")

    def _unrenamed(self) -> set[Site]:
        """The sites that could still turn out to need the new name."""
        return {site for site in self._trial.sites - self.renamed if site.role != "declaration"}

    def _rename(self, sites: Collection[Site]) -> None:
        scopes = {(site.path, site.scope) for site in sites if site.role not in USES}
        self.renamed.update(sites)
        for site in self._trial.sites:
            if site.role == "echo" and (site.path, site.scope) in scopes:
                self.renamed.add(site)
            elif site.role == "declaration" and site in sites:
                self.renamed.update(self._trial.index.twins(site))

    def _follow_errors(self, outcome: Outcome) -> bool:
        """Rename the sites at which the check misses the old name."""
        found = surely_blamed(outcome, self._trial.old, self._unrenamed())
        if self._is_alone:
            self.required |= {site for site in found if site.role in USES}
        if not found:
            near = blames(outcome, self._trial.old, self._unrenamed() - self._wrong_guesses)
            found = {suspects[0] for suspects, _ in near}
            self._guesses += sorted(found)
        self._rename(found)
        return bool(found)

    def _take_back(self, outcome: Outcome) -> bool:
        """Undo the guesses at which the check refuses the new name, and say if there were any."""
        refused = blames(outcome, self._trial.new, self.renamed)
        wrong = set()
        for suspects, is_certain in refused:
            suspects = suspects[:1] if is_certain else suspects
            if guessed := [site for site in self._guesses if site in suspects]:
                wrong.add(guessed[-1])
            elif is_certain and not self._trial.index.language.is_dynamic:
                # A member of a union, which the rename may have kept from being narrowed.
                self.required.discard(suspects[0])
        self._wrong_guesses |= wrong
        self.renamed -= wrong
        self._guesses = [site for site in self._guesses if site not in wrong]
        return bool(wrong)

    def _declarations_blamed(self, outcome: Outcome) -> set[Site]:
        """Those that an error points at, or else those of the types that it names."""
        trial = self._trial
        others = {site for site in trial.sites - self.renamed if site.role == "declaration"}
        errors = [each for each in outcome.errors if each.names(trial.old) or each.names(trial.new)]
        return surely_blamed(outcome, trial.old, others) or {
            site
            for site in others
            if site.scope.owner and site.scope.level == trial.declaration.scope.level
            if any(error.concerns(site.scope.owner) for error in errors)
        }

    async def _try_silent_sites(self) -> bool:
        """Try the sites that go wrong without an error of their own, as `point.x = 1` does."""
        unrenamed = sorted(self._unrenamed())
        stores = tuple(site for site in unrenamed if site.role == "store")
        texts = tuple(site for site in unrenamed if site.role in ("text", "echo"))
        alone = [(site,) for site in stores[:_STORES_TRIED_ALONE]]
        for group in filter(None, dict.fromkeys([stores, texts, stores + texts, *alone])):
            outcome = await self._trial.check({*self.renamed, *group}, unrenamed, thorough=True)
            if outcome.passed:
                self.renamed.update(group)
                # A store that is renamed along with a string may be needed by that string alone.
                self._guesses += group if set(group) <= set(stores) else ()
                return True
        return False

    async def _is_needed(self, site: Site) -> bool:
        """Leave a guess out of the rename that passes, which must then fail for want of it."""
        trial = self._trial
        outcome = await trial.check(self.renamed - {site}, [site])
        if site.role != "store":
            return any(error.names(trial.old) and error.is_near(site) for error in outcome.errors)
        # It raises nothing itself. The same tests must pass with it, and fail again without.
        return (
            not (outcome.passed or outcome.timed_out)
            and (await trial.check(self.renamed, [site])).passed
            and not (await trial.check(self.renamed - {site}, [site])).passed
        )
