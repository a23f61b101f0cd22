"""One declaration on trial: its sites, its new name, and the checks that are run for it."""

from collections.abc import Collection

from benchproof_usages._draw.checking import Checker, Rename
from benchproof_usages._draw.errors import Blame, Outcome, blame
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.syntax import Site

USES = ("use", "keyword", "store")


class NoCase(Exception):
    """The check cannot label this declaration. The message says why."""


class Trial:
    def __init__(self, index: Index, checker: Checker, declaration: Site) -> None:
        self.index, self.checker, self.declaration = index, checker, declaration
        self.old, self.new = declaration.name, index.new_name(declaration.name)
        self.sites = frozenset(index.sites(self.old))
        self.checks = 0

    async def check(
        self, renamed: Collection[Site], watched: Collection[Site], *, thorough: bool = False
    ) -> Outcome:
        self.checks += 1
        rename = Rename(frozenset(renamed), self.new, self.declaration.is_member)
        return await self.checker.run(rename, watched, thorough)


def blames(outcome: Outcome, name: str, sites: Collection[Site]) -> list[Blame]:
    """Find which of these sites the errors point at that have a name in them."""
    found = (blame(error, sites) for error in outcome.errors if error.names(name))
    return list(filter(None, found))


def surely_blamed(outcome: Outcome, name: str, sites: Collection[Site]) -> set[Site]:
    return {found.suspects[0] for found in blames(outcome, name, sites) if found.is_certain}
