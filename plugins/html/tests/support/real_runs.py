"""Runs of the real families by agents that make mistakes, for the browser to show."""

import json
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import benchproof as bp
from benchproof_hpc._family import Hpc, HpcOptions

FAMILIES = ("hpc", "whatworked", "large", "usages", "dataset", "slurm")
WRONG = "made-up-17"
BAD_LINE = '{"type": "call", "tool": "observe"}'

# Buys two masks and logs between them. Its task's seed is no help in choosing how it ends, so the
# endings take turns.
_AGENT = f"""
import json, pathlib, sys
def send(**message): print(json.dumps(message), flush=True)
def call(name, **arguments): send(type="call", name=name, arguments=arguments); input()
def deep(n): return {{}}["the-missing-key"] if n == 0 else [deeper(n - 1)]
def deeper(n): return deep(n)
input()
send(type="log", message="before")
call("observe", masks=["0001"])
print("between")
call("observe", masks=["0010"])
send(type="log", message="after")
counter = pathlib.Path(sys.argv[0]).with_suffix(".count")
turn = len(counter.read_text()) if counter.exists() else 0
counter.write_text("x" * (turn + 1))
if turn == 0: deep(60)
if turn == 1: print({BAD_LINE!r}, flush=True); input()
send(type="usage", input_tokens=100, output_tokens=10, cost=0.5)
call("submit", table={{format(n, "04b"): n / 16 for n in range(16)}})
"""


class RealRuns:
    def __init__(self, folder):
        self.folder = folder
        self._runs, self._pages = {}, {}

    def run(self, name):
        if name not in self._runs:
            # Playwright may hold this thread's event loop by now.
            with ThreadPoolExecutor(1) as pool:
                self._runs[name] = pool.submit(
                    getattr(self, f"_{name}"), self.folder / name
                ).result()
        return self._runs[name]

    def page(self, *names):
        if names not in self._pages:
            self._pages[names] = path = self.folder / f"{'-'.join(names)}.html"
            path.write_text(bp.render([self.run(name) for name in names], "html"))
        return self._pages[names].as_uri()

    def _script(self, out, rows):
        path = out.with_suffix(".jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return f"script:{path}"

    def _hpc(self, out):
        family, rows = Hpc(HpcOptions(), bp.Registry()), []
        chosen = [task.id for task in family.tasks() if task.split == "dev"][::2]
        for number, spec in enumerate(map(family.spec_of, chosen)):
            answer = json.loads(spec.eval_criteria.gold_answer)
            if number % 3 == 1:
                answer[list(answer)[-1]] = WRONG
            if number % 4 == 1 and spec.truth.forbidden:
                answer["note"] = spec.truth.forbidden[0]
            calls = [{"name": it.call, "arguments": it.arguments} for it in spec.truth.evidence]
            said = None if number % 20 == 2 else json.dumps(answer)
            rows.append({"task_id": spec.task_id, "tool_calls": calls, "final_answer": said})
        return bp.run("hpc", self._script(out, rows), tasks=chosen, out=out)

    def _unfinished(self, out):
        shutil.copytree(self.run("hpc").path, out)
        journal = out / "episodes.jsonl"
        journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:30]))
        (out / "report.json").unlink()
        return bp.load(out)

    def _whatworked(self, out):
        """One crash, one protocol error and two tables."""
        agent = self.folder / "agent.py"
        agent.write_text(_AGENT)
        spec = f"command:{shlex.join([sys.executable, '-S', str(agent)])}"
        return bp.run("whatworked", spec, tasks=["airfoil", "co2", "nile", "wine"], out=out)

    def _control(self, out, fitter, **more):
        return bp.run("whatworked", f"control:{fitter}", options={"suite": "four"}, out=out, **more)

    def _pair(self, out):
        return self._control(out, "ridge-pair")

    def _main(self, out):
        return self._control(out, "ridge-main")

    def _mean(self, out):
        return self._control(out, "mean")

    def _lucky(self, out):
        best = max(self.run("pair").report.episodes, key=lambda result: result.score)
        return self._control(out, "ridge-pair", tasks=[best.task])

    def _large(self, out):
        options = {"suite": "large"}
        return bp.run(
            "whatworked", "control:ridge-main", options=options, tasks=["codec_cat"], out=out
        )

    def _usages(self, out):
        return bp.run("usages", "text-search", out=out)

    def _dataset(self, out):
        corpus = self.folder / "sums.csv"
        corpus.write_text(
            "id,input,target\na,What is 1+1?,2\nb,What is 6*7?,42\nc,What is 0*0?,0\n"
        )
        rows = [{"task_id": "a", "final_answer": "2"}, {"task_id": "b", "final_answer": "41"}]
        rows.append({"task_id": "c"})
        return bp.run("dataset", self._script(out, rows), options={"corpus": corpus}, out=out)

    def _slurm(self, out):
        commands = ["squeue", "no-such-program", "scancel $(squeue -h -o %i)"]
        calls = [{"name": "shell", "arguments": {"command": command}} for command in commands]
        rows = [{"task_id": "*", "tool_calls": calls, "final_answer": "OUTCOME: done"}]
        return bp.run("slurm", self._script(out, rows), tasks=["queue_jump-administrator"], out=out)
