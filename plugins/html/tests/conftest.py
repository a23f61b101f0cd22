"""A small family whose every string is markup, and Chromium to read its pages."""

import itertools
import json
import re
import shutil
import zlib
from base64 import b64decode
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import benchproof as bp

HOSTILE = "</script><script>window.hacked=1</script><img src=x onerror=hacked=1><b>&amp;\"'"
QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
PATIENCE_MS = 8_000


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


# Not for the session: Playwright keeps an event loop running, beside which no run can start.
@pytest.fixture
def browse(require, tmp_path):
    """Open pages in Chromium. Any message in its console, or any request, fails the test."""
    chromium = shutil.which("chromium")
    require(chromium, "chromium is not on PATH")
    trouble, started = [], {}
    expect.set_options(timeout=PATIENCE_MS)

    def open_page(html, **settings):
        if not started:
            started["driver"] = driver = sync_playwright().start()
            started["browser"] = driver.chromium.launch(executable_path=chromium, args=QUIET)
        path = Path(tmp_path, "page.html")
        path.write_text(html)
        page = started["browser"].new_page(**settings)
        page.set_default_timeout(PATIENCE_MS)
        own = (path.as_uri(), "blob:", "data:")
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda sent: sent.url.startswith(own) or trouble.append(sent.url))
        page.goto(path.as_uri())
        return page

    open_page.trouble = trouble
    yield open_page
    if started:
        started["browser"].close()
        started["driver"].stop()
    assert trouble == []
