"""Three tool calls and an answer, in both: `python benchmarks/against_inspect.py [ENVIRONMENT]`.

Each plays through its own model loop and OpenAI's SDK, against one loopback server.
Inspect AI is installed into ENVIRONMENT, a folder of its own, unless it is there already.
"""

from _inspect import HERE, JOBS, MODEL, Say, inspect_python, loopback, per_episode
from _timing import measure, median_seconds

FEW, MANY = 10, 300


def answer(request):
    turn = request.turn
    return Say("One moment.", [("lookup", {"key": "abc"[turn]})]) if turn < 3 else Say("ABC")


def counted(episodes, *arguments, **settings):
    cost = measure(*arguments, **settings)
    assert len(server.requests) == 4 * episodes
    assert {request.api for request in server.requests} == {"chat"}
    server.requests.clear()
    return cost


with inspect_python() as theirs, loopback(answer) as server:
    players = (
        lambda n: counted(n, HERE / "_lookup.py", n, f"openai:{MODEL}", JOBS, "api=chat"),
        lambda n: counted(n, HERE / "_lookup_inspect.py", n, MODEL, JOBS, python=theirs),
    )
    print(per_episode(players, FEW, MANY))
    our = 1000 * median_seconds("-m", "benchproof", "--help")
    their = 1000 * median_seconds(theirs.with_name("inspect"), "--help", python=theirs)
    print(f"| CPU ms for `--help` | {our:.0f} | {their:.0f} | {their / our:.1f} |")
