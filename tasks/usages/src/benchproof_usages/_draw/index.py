"""A project's names: where each is spelled, which declarations are akin, and the seeded draw."""

import math
import random
import string
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from benchproof_usages._draw.languages import Language, is_peripheral
from benchproof_usages._draw.syntax import ParsedFile, Site
from benchproof_usages._workspace import Workspace

MAX_SITES = 100
_MOST_CASES_OF_A_NAME = 2
_MOST_WEIGHT = 5
_SHORTEST_NAME = 3
# No keyword of these languages is made of these letters alone.
_RARE_LETTERS = "qzxjkvw"


class Index:
    def __init__(self, source: Workspace, language: Language) -> None:
        self.source, self.language = source, language
        self.files = [path for path in source.files if Path(path).suffix in language.grammars]
        self._parse = lru_cache(maxsize=256)(self._parse_file)
        self._files_of: dict[bytes, list[str]] = defaultdict(list)
        self._declarations: dict[str, list[Site]] = defaultdict(list)
        self._bases: dict[str, set[str]] = defaultdict(set)
        self._open_interfaces = set[str]()
        for path in self.files:
            parsed = self._parse(path)
            for word in parsed.words():
                self._files_of[word].append(path)
            for site in parsed.declarations():
                self._declarations[site.name].append(site)
            for heir, bases in parsed.bases.items():
                self._bases[heir] |= bases
            self._open_interfaces |= parsed.open_interfaces

    def sites(self, name: str) -> Iterator[Site]:
        for path in self._files_of.get(name.encode(), ()):
            yield from self._parse(path).sites(name)

    def new_name(self, name: str) -> str:
        """A name that the project lacks. It has the same length and capitals, so that no column
        moves and nothing becomes private, and is unlike the old one, so that no error suggests it.
        """
        chance = random.Random(name)
        for letters in (*[_RARE_LETTERS] * 20, *[string.ascii_lowercase] * 200):
            drawn = [(old, chance.choice(letters)) for old in name]
            new = "".join(
                each.upper() if old.isupper() else each if old.islower() else old
                for old, each in drawn
            )
            if new.encode() not in self._files_of:
                return new
        return name + _RARE_LETTERS

    def twins(self, declaration: Site) -> list[Site]:
        """The declarations that are the same variable, itself included, in order."""
        if not self.language.is_dynamic:
            return [declaration]
        return sorted(
            other
            for other in self._declarations[declaration.name]
            if (other.path, other.scope) == (declaration.path, declaration.scope)
        )

    def kin(self, declaration: Site) -> set[Site]:
        """The declarations that may stand in for this one, as an override or an overload does.

        Servers differ on whether their usages are its usages. Listing too many only makes a case
        more lenient.
        """
        others = set(self._declarations[declaration.name]) - set(self.twins(declaration))
        return {other for other in others if self._are_akin(declaration, other)}

    def draw(self, seed: int) -> Iterator[Site]:
        """Yield the declarations that suit a case, those of names with several meanings sooner."""
        keyed = []
        for name, declarations in self._declarations.items():
            meanings = len({(each.path, each.scope.start) for each in declarations})
            weight = min(meanings, _MOST_WEIGHT)
            for site in filter(self._is_eligible, declarations):
                chance = random.Random(f"{seed} {site.path} {site.line} {name}").random()
                keyed.append((-math.log(1 - chance) / weight, site))
        drawn: Counter[str] = Counter()
        for _, site in sorted(keyed):
            if drawn[site.name] < _MOST_CASES_OF_A_NAME and self._suits(site):
                drawn[site.name] += 1
                yield site

    def _is_eligible(self, site: Site) -> bool:
        if len(site.name) < _SHORTEST_NAME or not site.name.isascii() or site.name.startswith("__"):
            return False
        if site.flags or is_peripheral(site.path):
            return False
        return site.scope.level != "locals" or (
            self.language.is_dynamic and site.kind == "parameter"
        )

    def _suits(self, declaration: Site) -> bool:
        sites = list(islice(self.sites(declaration.name), MAX_SITES + 1))
        roles = {site.role for site in sites}
        if len(sites) > MAX_SITES or self.twins(declaration)[0] != declaration:
            return False
        if any("unfit" in site.flags for site in sites) and not declaration.is_member:
            return False
        # A parameter is of interest only if it can be named from outside its function.
        return "keyword" in roles if declaration.kind == "parameter" else "use" in roles

    def _are_akin(self, one: Site, other: Site) -> bool:
        owners = {one.scope.owner, other.scope.owner}
        if (one.path, one.scope) == (other.path, other.scope):
            return True
        if one.scope.level != other.scope.level:
            return False
        if one.scope.level == "module":
            is_stub = Path(one.path).with_suffix("") == Path(other.path).with_suffix("")
            return is_stub or self.language.declares_across_files
        if one.scope.level == "locals":
            # A keyword argument may go to any override of a method.
            if not (one.kind == other.kind == "parameter" and len(owners) == 1 and all(owners)):
                return False
            classes = (one.scope.outer_owner, other.scope.outer_owner)
            return not any(classes) or self._are_related(*classes)

        return self._are_related(one.scope.owner, other.scope.owner)

    def _are_related(self, first: str, second: str) -> bool:
        """Say whether one value may be of both types."""
        if (first and first == second) or not self._open_interfaces.isdisjoint([first, second]):
            return True
        if any(name in self._declarations for name in self._lineage(first) & self._lineage(second)):
            return True
        return any({first, second} <= self._lineage(heir) for heir in self._bases)

    def _lineage(self, name: str) -> set[str]:
        lineage, unseen = {name}, [name]
        while unseen:
            bases = self._bases.get(unseen.pop(), set()) - lineage
            lineage |= bases
            unseen += bases
        return lineage

    def _parse_file(self, path: str) -> ParsedFile:
        return ParsedFile(path, (self.source.root / path).read_bytes(), self.language)
