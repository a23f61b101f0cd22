"""The labels that renaming gives. In each program, a comment states the right label of a line."""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from benchproof_usages import Workspace
from benchproof_usages._draw.drawing import Checking, checkers, default_check
from benchproof_usages._draw.index import Index
from benchproof_usages._draw.labelling import label
from benchproof_usages._draw.languages import LANGUAGES
from benchproof_usages._draw.project import Project
from benchproof_usages._draw.trial import NoCase

PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest"
SCRIPT = f"{sys.executable} -S main.py"
MARK = re.compile(r"(?:#|//) ((?:\w+:\w+ ?)+)$")


pytestmark = pytest.mark.usefixtures("confinable")


def assert_labels(language, files, check=None):
    """Mark a line `NAME:LABEL` for each site of the name in it, in order. One is `declared`."""
    marks = {}
    for path, text in files.items():
        Path("project", path).parent.mkdir(parents=True, exist_ok=True)
        Path("project", path).write_text(dedent(text))
        for number, line in enumerate(dedent(text).splitlines(), start=1):
            for mark in (found[1] if (found := MARK.search(line)) else "").split():
                name, wanted = mark.split(":")
                marks.setdefault(name, []).append((path, number, wanted))
    project = Project(Path("project"), Path("out"))
    index = Index(Workspace(project.root), LANGUAGES[language])

    async def label_all():
        how = Checking(check or default_check(project, index.language))
        async with checkers(project, index, how) as (checker,):
            return {name: await labels_of(index, checker, name, marks[name]) for name in marks}

    assert asyncio.run(label_all()) == {
        name: sorted(each, key=lambda mark: mark[:2]) for name, each in marks.items()
    }


async def labels_of(index, checker, name, marks):
    sites = sorted(index.sites(name))
    ordered = sorted(marks, key=lambda mark: mark[:2])
    declaration = next(
        site for site, mark in zip(sites, ordered, strict=True) if mark[2] in ("declared", "unseen")
    )
    try:
        labels = await label(index, checker, declaration)
    except NoCase:
        return [(at.path, at.line, "unseen" if at == declaration else "none") for at in sites]
    found = {
        **dict.fromkeys([*labels.linked, *labels.undecided], "allowed"),
        **dict.fromkeys(labels.required, "required"),
        **dict.fromkeys(labels.excluded, "excluded"),
        declaration: "declared",
    }
    return [(site.path, site.line, found[site]) for site in sites]


def test_python_by_its_tests():
    shop = """
        from dataclasses import dataclass
        from enum import Enum

        __all__ = ["total", "Peg", "Base", "Child", "Other"]  # total:allowed

        @dataclass
        class Peg:
            depth: int  # depth:declared

        def sink(peg):
            match peg:
                case Peg(depth=0):  # depth:required
                    return "flush"
            return peg.depth  # depth:required

        def untested(peg):
            return peg.depth  # depth:allowed

        def total(prices, rate=0):  # total:declared rate:declared
            return sum(prices) + rate  # rate:required

        class Base:
            def size(self):  # size:declared
                return 1

        class Child(Base):
            def size(self):  # size:allowed
                return 2

        class Other:
            colour = "red"  # colour:declared

            def size(self):  # size:excluded
                return 3

        class Stage(Enum):
            RIPE = 1  # RIPE:declared

        READY = Stage.RIPE  # RIPE:required

        def spare():  # spare:unseen
            pass
    """
    tests = """
        from shop import *
        from shop import Peg, sink, total as total  # total:allowed total:allowed

        def test_pegs():
            assert sink(Peg(0)) == "flush"

        def test_keywords():
            assert sink(Peg(depth=2)) == 2  # depth:required
            assert dict(depth=1)  # depth:allowed

        def test_total():
            rate = 5  # rate:excluded
            assert total(  # total:required
                [1],
                rate=rate,  # rate:required rate:excluded
            ) == 6

        def test_sizes():
            assert Base().size() + Other().size() == 4  # size:required size:excluded
            assert Child().size() == 2  # size:allowed

        def test_what_is_written_is_read_back_under_any_name():
            other = Other()
            assert other.colour == "red"  # colour:required
            other.colour = "blue"  # colour:allowed
            assert other.colour == "blue"  # colour:allowed
    """
    assert_labels("python", {"src/shop.py": shop, "test_shop.py": tests}, PYTEST)


@pytest.mark.slow
def test_python_by_any_command_that_prints_tracebacks():
    main = """
        class Cart:
            items = [1]  # items:declared
            price = 1  # price:declared

        cart = Cart()
        assert len({}.items()) + len(cart.items) == 1  # items:excluded items:required
        assert cart.price == getattr(cart, "price")  # price:required price:allowed
    """
    assert_labels("python", {"main.py": main}, SCRIPT)


@pytest.mark.slow
@pytest.mark.parametrize("check", [SCRIPT, f"{PYTEST} main.py"], ids=["script", "pytest"])
def test_a_check_that_never_ends_makes_no_label_and_spoils_no_other(check):
    main = """
        import time

        class Flag:
            ready = True  # ready:unseen
            colour = "red"  # colour:declared

        def test_flag():
            while not getattr(Flag, "rea" + "dy", False):
                time.sleep(1)
            assert Flag.ready  # ready:none
            assert Flag.colour  # colour:required

        test_flag()
    """
    assert_labels("python", {"main.py": main}, check)


@pytest.mark.slow
def test_typescript(require):
    require(shutil.which("tsc"), "tsc is absent")
    main = """
        interface Track { title: string }  // title:declared
        interface Album { title: string }  // title:excluded
        export const name = (album: Album) => album.title  // title:excluded
        export const make = (title: string): Track =>  // title:allowed
          ({ title })  // title:required
        export function read(track: Track) {
          const { title: text } = track  // title:required
          return text
        }

        interface Source { next(): number }  // next:declared
        class Counter implements Source { next() { return 1 } }  // next:allowed
        export const first = (source: Source) => source.next()  // next:required
        export const second = new Counter().next()  // next:allowed

        interface Dot { kind: 1 }  // kind:declared
        interface Dash { kind: 2 }  // kind:allowed
        export const ofDot = (dot: Dot) => dot.kind  // kind:required
        export const ofEither = (mark: Dot | Dash) =>
          mark.kind === 1 || mark.kind === 2  // kind:allowed kind:allowed

        /** See {@link limit}, the limit. */  // limit:allowed
        const limit = 3  // limit:declared
        export const limits = { limit }  // limit:required
        export const copy = limits.limit  // limit:excluded
    """
    settings = '{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}'
    assert_labels("typescript", {"main.ts": main, "tsconfig.json": settings})


@pytest.mark.slow
def test_go_across_packages_tests_and_build_tags(require):
    require(shutil.which("go"), "Go is absent")
    files = {
        "go.mod": "module plant\n\ngo 1.21\n",
        "tank/tank.go": """
            package tank

            type Tank struct{ Level int }  // Level:declared
            type Pipe struct{ Level int }  // Level:excluded

            func Flow(p Pipe) int { return p.Level }  // Level:excluded
            func Full() Tank { return Tank{Level: 1} }  // Level:required
        """,
        "tank/plan9.go": """
            //go:build plan9

            package tank

            var _ = Full().Level  // Level:allowed
        """,
        "yard/yard.go": """
            package yard

            import "plant/tank"

            var _ = tank.Full().Level + tank.Pipe{}.Level  // Level:required Level:excluded
        """,
    }
    assert_labels("go", files)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "program"),
    [("python", "sh"), ("rust", "cargo"), ("cpp", "c++")],
)
def test_no_shipped_label_is_contradicted(require, language, program):
    require(shutil.which(program), f"{program} is absent")
    script = Path(__file__).parents[3] / "benchmarks" / "usages_draw_agreement.py"
    done = subprocess.run([sys.executable, script, language], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) of 18 cases labelled, 0 contradictions", done.stdout)[1]) >= 14
