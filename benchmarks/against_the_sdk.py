"""`openai:` beside a bare loop, on a loopback server: `python benchmarks/against_the_sdk.py`."""

import os
import statistics
import sys
import time
from pathlib import Path

from _timing import measure

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "adapters/chat/tests/support"))
from chat_server import MODEL, Say, Server  # noqa: E402

EPISODES, JOBS, DELAY, TRIALS = 640, 64, 0.1, 3


def answer(request):
    time.sleep(DELAY)
    turn = request.turn
    return Say(calls=[("lookup", {"key": "abc"[turn]})]) if turn < 3 else Say("ABC")


commands = {
    "`openai:`": [HERE / "_lookup.py", EPISODES, f"openai:{MODEL}", JOBS],
    "Bare loop": [HERE / "_bare_loop.py", EPISODES, JOBS],
}
costs = {name: [] for name in commands}
with Server() as server:
    server.answer = answer
    os.environ.update(OPENAI_BASE_URL=f"{server.url}/v1", OPENAI_API_KEY="none")
    for name in [*commands] * TRIALS:
        costs[name].append(measure(*commands[name]))
        assert len(server.requests) == 4 * EPISODES
        server.requests.clear()
print("| | CPU s | Episodes a second |\n|---|---:|---:|")
medians = []
for name, trials in costs.items():
    cpu = statistics.median(each.cpu_seconds for each in trials)
    rate = statistics.median(EPISODES / each.seconds for each in trials)
    medians.append((cpu, rate))
    print(f"| {name} | {cpu:.2f} | {rate:.0f} |")
print(f"| Ratio | {medians[0][0] / medians[1][0]:.2f} | {medians[0][1] / medians[1][1]:.2f} |")
