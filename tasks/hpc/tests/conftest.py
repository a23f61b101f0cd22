import itertools
import json
import sys
from pathlib import Path

import pytest

import benchproof as bp
from benchproof_hpc._format.corpus import (
    SCENARIOS,
    build_bundles,
    corpus_of,
    read_corpus,
    write_corpus,
)

sys.path.append(str(Path(__file__).parent / "support"))
sys.path.append(str(Path(__file__).parents[3] / "adapters" / "chat" / "tests" / "support"))


@pytest.fixture(scope="session")
def bundles():
    return build_bundles(bp.Registry(), SCENARIOS, 0)


@pytest.fixture(scope="session")
def corpus(bundles):
    return corpus_of(bundles)


@pytest.fixture(scope="session")
def find(corpus):
    """Return the first dev task of a kind."""

    def first(kind, status="answered", role=None):
        return next(
            spec
            for spec in corpus.specs.values()
            if (spec.question_kind, spec.truth.status) == (kind, status)
            and spec.benchmark_split == "dev"
            and role in (None, spec.role)
        )

    return first


@pytest.fixture
def small(bundles):
    """A corpus of two clusters in the test's folder."""
    write_corpus(bundles[:2], Path("small"))
    return Path("small")


@pytest.fixture(scope="session")
def aobench(shared):
    return shared / "hpc" / "aobench"


@pytest.fixture(scope="session")
def their_corpus(aobench):
    return read_corpus(aobench)


@pytest.fixture
def script():
    """Write rows to a file, and return the adapter that plays them."""
    numbers = itertools.count()

    def write(*rows):
        path = Path(f"script-{next(numbers)}.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return f"script:{path}"

    return write
