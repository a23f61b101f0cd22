"""Each API beside a bare loop on its SDK, streaming: `python benchmarks/against_the_sdk.py`."""

import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from _timing import measure

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "adapters/chat/tests/support"))
from chat_server import Say, Server  # noqa: E402

FEW, MANY, JOBS, DELAY, TRIALS = 1, 480, 64, 0.1, 3
# Names with a listed price, so that looking it up is part of our cost.
PLAYERS = {
    "responses": ("openai:gpt-5", "api=responses"),
    "chat": ("openai:gpt-5", "api=chat"),
    "messages": ("anthropic:claude-haiku-4-5",),
}


def answer(request):
    time.sleep(DELAY)
    turn = request.turn
    return Say("One moment.", [("lookup", {"key": "abc"[turn]})]) if turn < 3 else Say("ABC")


def side_by_side(server, episodes, api):
    """Return our CPU seconds and the bare loop's. Run at once, both meet the same noise."""
    spec, *options = PLAYERS[api]
    ours = (HERE / "_lookup.py", episodes, spec, JOBS, *options)
    bare = (HERE / "_bare_loop.py", episodes, api, spec.partition(":")[2], JOBS)
    with ThreadPoolExecutor() as threads:
        costs = list(threads.map(lambda command: measure(*command).cpu_seconds, [ours, bare]))
    assert len(server.requests) == 2 * 4 * episodes
    assert all(request.streams for request in server.requests)
    server.requests.clear()
    return costs


def trial(server, api):
    few, many = side_by_side(server, FEW, api), side_by_side(server, MANY, api)
    ours, bare = (1000 * (b - a) / (MANY - FEW) for a, b in zip(few, many, strict=True))
    return ours, bare, ours / bare, many[0] / many[1]


with Server() as server:
    server.answer = answer
    os.environ.update(OPENAI_BASE_URL=f"{server.url}/v1", OPENAI_API_KEY="none")
    os.environ.update(ANTHROPIC_BASE_URL=server.url, ANTHROPIC_API_KEY="none")
    print(f"| API | CPU ms an episode | Bare loop | Ratio | Ratio for {MANY}, with start-up |")
    print("|---|---:|---:|---:|---:|")
    for api in sys.argv[1:] or PLAYERS:
        trials = [trial(server, api) for _ in range(TRIALS)]
        medians = map(statistics.median, zip(*trials, strict=True))
        print("| {} | {:.1f} | {:.1f} | {:.2f} | {:.2f} |".format(api, *medians), flush=True)
