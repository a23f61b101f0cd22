"""Test the labeller's short cuts on a drawn corpus, by doing without them.

The labeller tries many places at a time, and runs only some of the tests. For a seeded sample of
cases, this labels the declaration again, and then runs the whole check three times: on the rename,
which should pass, and without one required place and with one excluded place, which should fail.

    python benchmarks/usages_draw_audit.py PROJECT CORPUS [--cases N]
"""

import argparse
import asyncio
import random
from collections import Counter
from pathlib import Path

from benchproof import Journal, read_stored
from benchproof_usages import Workspace
from benchproof_usages._draw import records
from benchproof_usages._draw.checking import Rename
from benchproof_usages._draw.drawing import Checking, checkers
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.labelling import label
from benchproof_usages._draw.languages import LANGUAGES
from benchproof_usages._draw.project import Project


async def audit(project: Path, corpus: Path, cases: int) -> None:
    settings = read_stored(corpus / records.SETTINGS, records.Settings)
    source = Workspace(corpus / "fixtures" / settings.source.name)
    index = Index(source, LANGUAGES[settings.language])
    journal = Journal(corpus / records.JOURNAL, records.Attempt)
    stored = {attempt.id: attempt for _, attempt in journal.read() if attempt.case}
    drawn = [site for site in index.draw(settings.seed) if records.id_of(site) in stored]
    chance = random.Random(0)
    held, tried = Counter(), Counter()

    def note(claim, holds, case, site):
        tried[claim] += 1
        held[claim] += holds
        if not holds:
            print(f"{case}: not so: {claim}, at {site.path}:{site.line}:{site.column}")

    async with checkers(Project(project, corpus), index, Checking(settings.check)) as (checker,):
        for declaration in chance.sample(drawn, min(cases, len(drawn))):
            case, labels = records.id_of(declaration), await label(index, checker, declaration)
            again = records.labelled(declaration, labels, checker.method)
            note("the labels come out the same", again == stored[case], case, declaration)
            trials = [("the rename passes", declaration, set(), True)]
            for claim, sites in (
                ("it fails without a required place", labels.required),
                ("it fails with an excluded place", labels.excluded),
            ):
                if sites:
                    site = chance.choice(sorted(sites))
                    trials.append((claim, site, {site}, False))
            for claim, site, flipped, should_pass in trials:
                sites = frozenset(labels.renamed) ^ flipped
                rename = Rename(sites, index.new_name(declaration.name), declaration.is_member)
                with checker.copy.edited(rename.applied(source.root)):
                    note(claim, (await checker.run_whole()).passed == should_pass, case, site)
    for claim, count in tried.items():
        print(f"{claim}: {held[claim]} of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cases", type=int, default=25)
    asyncio.run(audit(**vars(parser.parse_args())))
