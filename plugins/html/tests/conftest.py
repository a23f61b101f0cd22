"""A small family whose every string is markup, and Chromium to read its pages."""

import itertools
import json
import os
import re
import shutil
import sys
import zlib
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import benchproof as bp

sys.path.append(str(Path(__file__).parent / "support"))

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=hacked=1><b>&amp;\"'"
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 45_000


class Options(bp.Record):
    size: int = 6


class Lookup(bp.Record):
    key: str


class Quiz(bp.TaskFamily):
    """Task N is worth N tenths to an agent that answers it."""

    Options = Options
    default_profile = "quiz"
    metrics = ("worth", "remark")
    categorical = {"remark": ()}

    def tasks(self):
        for number in range(self.options.size):
            name = HOSTILE if number == 1 else f"task-{number}"
            group = [HOSTILE, "plain", "other"][number % 3]
            yield bp.Task(id=name, group=group, digest=str(number), labels={HOSTILE: HOSTILE})

    def open(self, task, seed):
        tool = bp.Tool("lookup", "", Lookup, lambda given: bp.Reply(data={"found": given.key}))
        return bp.Environment([bp.Brief(text=HOSTILE, data=int(task.digest))], [tool])

    def measure(self, task, trace):
        worth = int(task.digest) % 10 / 10 if trace.answer else 0.0
        return {"worth": worth, "remark": HOSTILE}


class Talker(bp.Adapter):
    """Gives up on task 4, or with an argument on the tasks that it lists."""

    async def play(self, step):
        step.log({"role": "user", "text": step.brief.text})
        step.log({"role": "assistant", "text": "Let me look.", "reasoning": "One\nTwo"})
        await step.call("lookup", {"key": HOSTILE})
        step.log({"role": "tool", "name": "lookup", "text": "as the model saw it"})
        step.log({"role": "assistant", "text": "Found it."})
        step.log({"stderr": "a\u202eb"})
        step.spend(bp.Usage(input_tokens=1000, output_tokens=20, cost=0.25))
        if str(step.brief.data) in (self.argument or "4").split(","):
            raise bp.AgentFailure("gave_up", HOSTILE)
        return f"Answer {step.brief.data}: {HOSTILE}"


@pytest.fixture
def hostile():
    return HOSTILE


@pytest.fixture
def registry():
    registry = bp.Registry()
    registry.add("adapters", "talker", Talker)
    for name in ("quiz", "exam"):
        registry.add("families", name, Quiz)
    return registry


@pytest.fixture
def play(registry):
    numbers = itertools.count()

    def run(adapter="talker", family="quiz", size=6, **settings):
        profile = bp.ScoringProfile(
            name=family, family=family, weights={"worth": 1}, pass_threshold=0.3, show=["remark"]
        )
        settings |= {"options": {"size": size}, "out": f"run{next(numbers)}"}
        return bp.run(family, adapter, profile=profile, registry=registry, **settings)

    return run


@pytest.fixture
def render(registry):
    return lambda *runs: bp.render(runs, "html", registry=registry)


@pytest.fixture
def blocks():
    """Read a page's rows or transcripts without a browser."""

    def read(page, kind):
        packed = re.findall(f'data-block="{kind}">([^<]*)<', page)
        return [each for text in packed for each in json.loads(zlib.decompress(b64decode(text)))]

    return read


@pytest.fixture(scope="session")
def chromium(require):
    found = shutil.which("chromium")
    require(found, "chromium is missing: apt install chromium")
    return found


@pytest.fixture(scope="session")
def real(chromium, tmp_path_factory):
    """Runs of the installed families with mistakes in them, each played when it is first used."""
    from real_runs import RealRuns

    return RealRuns(tmp_path_factory.mktemp("real"))


@pytest.fixture(scope="session")
def scan(require):
    """List what axe-core finds on a page, at any level of impact."""
    path = os.environ.get("AXE_CORE")
    require(path, "AXE_CORE does not name the file axe.min.js of the npm package axe-core")
    source = Path(path).read_text()

    def faults(page):
        # Through the browser's debugger, as the page's policy lets no other script in.
        page.evaluate(f"() => {{ {source} }}")
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        return [(it["id"], it["impact"], it["nodes"][0]["html"]) for it in found["violations"]]

    return faults


# Not for the session: Playwright keeps an event loop running, beside which no run can start.
@pytest.fixture
def browse(chromium, tmp_path):
    """Open a page's text or address. A console message, or a request elsewhere, fails the test."""
    trouble, started, numbers = [], {}, itertools.count()
    expect.set_options(timeout=PATIENCE_MS)

    def open_page(html, **settings):
        if not started:
            started["driver"] = driver = sync_playwright().start()
            started["browser"] = driver.chromium.launch(executable_path=chromium, args=QUIET)
        address = html
        if not html.startswith(("http://127.0.0.1:", "file://")):
            path = Path(tmp_path, f"page{next(numbers)}.html")
            path.write_text(html)
            address = path.as_uri()
        page = started["browser"].new_page(**settings)
        page.set_default_timeout(PATIENCE_MS)
        own = (re.match(r"http://[^/]*/|[^#]*", address)[0], "blob:", "data:")
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url.startswith(own) or trouble.append(sent.url))
        page.goto(address)
        return page

    open_page.trouble = trouble
    yield open_page
    if started:
        started["browser"].close()
        started["driver"].stop()
    assert trouble == []
