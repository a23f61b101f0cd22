"""Label the declarations of the shipped cases as `usages draw` would, and compare the labels.

A contradiction is a place that the labeller requires and the case does not allow, or that the case
requires and the labeller does not allow.

    python benchmarks/usages_draw_agreement.py [LANGUAGE...] [--corpus DIR] [--verbose]
"""

import argparse
import asyncio
import sys
from collections import Counter
from pathlib import Path

from benchproof_usages._corpus import SHIPPED, Corpus
from benchproof_usages._documents import Document
from benchproof_usages._draw.drawing import Checking, checkers, default_check
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.labelling import label
from benchproof_usages._draw.languages import LANGUAGES
from benchproof_usages._draw.project import Project
from benchproof_usages._draw.trial import NoCase
from benchproof_usages._questions import Subject

# These programs have no tests and no tsconfig.json. The others take the default check.
CHECKS = {
    "python": f"'{sys.executable}' -S main.py",
    "typescript": "echo 'declare const console: any' > \"$TMPDIR/console.d.ts\"; "
    "tsc --noEmit --strict --skipLibCheck --target es2020 --module commonjs --lib es2020 "
    'src/*.ts "$TMPDIR/console.d.ts"',
}


async def compare(corpus: Corpus, document: Document, verbose: bool) -> Counter[str]:
    source, language = corpus.workspace(document), LANGUAGES[document.language]
    project, index = Project(source.root, Path("/nowhere")), Index(source, language)
    command = CHECKS.get(language.name) or default_check(project, language)
    tally: Counter[str] = Counter()
    async with checkers(project, index, Checking(command)) as (checker,):
        for case in document.cases:
            subject = Subject(document, case, source)

            def places(symbols, subject=subject):
                return {(at.path, at.line, at.column) for at in map(subject.locate, symbols)}

            def ours(sites):
                return {(site.path, site.line, site.column) for site in sites}

            tally["cases"] += 1
            sites = list(index.sites(case.declaration.display_name))
            found = [site for site in sites if ours([site]) == places([case.declaration])]
            try:
                if not found or found[0].role != "declaration":
                    raise NoCase("it is not a kind of declaration that is drawn")
                labels = await label(index, checker, found[0])
            except NoCase as reason:
                if verbose:
                    print(f"{case.id}: no case, as {reason}")
                continue
            required, permitted = places(case.expected_usages), places(case.allowed_extra_usages)
            allowed = ours([*labels.required, *labels.linked, *labels.undecided])
            wrong = (ours(labels.required) - required - permitted) | (required - allowed)
            for place in sorted(wrong):
                print(f"{case.id}: contradicted at {':'.join(map(str, place))}")
            if verbose and (lenient := allowed - ours(labels.required) - permitted):
                print(f"{case.id}: only allowed: {sorted(lenient)}")
            others = ours(sites) - required - permitted - places([case.declaration])
            tally.update(
                labelled=1,
                contradictions=len(wrong),
                required=len(required),
                also_required=len(required & ours(labels.required)),
                excluded=len(others),
                also_excluded=len(others & ours(labels.excluded)),
            )
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(LANGUAGES))
    parser.add_argument("--corpus", type=Path, default=SHIPPED)
    parser.add_argument("--verbose", action="store_true")
    arguments = parser.parse_args()
    corpus, contradictions = Corpus(arguments.corpus), 0
    for document in corpus.documents.values():
        if document.language in arguments.languages:
            tally = asyncio.run(compare(corpus, document, arguments.verbose))
            print(
                f"{document.language}: {tally['labelled']} of {tally['cases']} cases labelled, "
                f"{tally['contradictions']} contradictions; of their places, "
                f"{tally['also_required']} of {tally['required']} proved required, "
                f"{tally['also_excluded']} of {tally['excluded']} proved excluded"
            )
            contradictions += tally["contradictions"]
    return int(contradictions > 0)


if __name__ == "__main__":
    sys.exit(main())
