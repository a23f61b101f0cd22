"""The family itself."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from benchproof import (
    Brief,
    Environment,
    Json,
    Metrics,
    Registry,
    Task,
    TaskFamily,
    Trace,
    UsageError,
)
from benchproof_dataset._matching import judge
from benchproof_dataset._matching.choice import LETTERS, picked
from benchproof_dataset._matching.number import is_among, last_number, only_number
from benchproof_dataset._matching.text import contains, cut, is_exact, reply_text
from benchproof_dataset._options import DatasetOptions, Matcher
from benchproof_dataset._reading import images
from benchproof_dataset._reading.choices import letter_in
from benchproof_dataset._reading.corpus import Corpus
from benchproof_dataset._reading.targets import are_plain_numbers

_ANSWERS_SHOWN = 5
_CHARACTERS_SHOWN = 120


class Dataset(TaskFamily):
    """Your own file of questions and right answers."""

    Options = DatasetOptions
    options: DatasetOptions

    rescoring_options = ("match", "reply_pattern", "case_sensitive", "tolerance", "rubric")

    metrics = ("exact", "contains", "number", "choice", "judge")
    judged_metrics = ("judge",)

    def __init__(self, options: Any, registry: Registry) -> None:
        super().__init__(options, registry)
        with _collector_paused():
            self._corpus = Corpus(options)
            self._tasks = list(self._corpus.tasks())
        self._rows = {name: row for row, name in enumerate(self._corpus.ids)}
        self._matcher: Matcher = options.match or self._likely_matcher()
        self.default_profile = f"dataset-{self._matcher}"

    def _likely_matcher(self) -> Matcher:
        if self.options.judged:
            return "judge"
        if all(self._corpus.choices):
            return "choice"
        return "number" if are_plain_numbers(self._corpus.targets) else "exact"

    def tasks(self) -> Iterable[Task]:
        return self._tasks

    def prepare(self, tasks: Sequence[Task], adapter: str) -> Iterable[str]:
        if self._matcher == "judge" and not self.options.judged:
            raise UsageError("--match judge needs a judge: name one with --judge SPEC.")
        corpus = self._corpus
        for row in (self._rows[task.id] for task in tasks):
            if self._matcher == "number" and not any(map(only_number, self._answers(row))):
                kind = "number"
            elif self._matcher == "choice" and not self._letters(row):
                kind = "letter, and the row has no choices"
            else:
                continue
            fault = (
                f"{corpus.targets[row][0][-60:]!r} is no single {kind}. Cut the answer out with "
                "--target-pattern, or choose another --match."
            )
            raise corpus.sheet.error(row, corpus.target_place, fault)
        return corpus.notes

    def open(self, task: Task, seed: int) -> Environment:
        corpus, row = self._corpus, self._rows[task.id]
        brief = Brief(
            text=corpus.prompts[row],
            system=corpus.systems[row] or None,
            images=tuple(images.load(*image) for image in corpus.images.get(row, ())),
        )
        return Environment([brief], off_limits=[self.options.corpus])

    def questions(self, task: Task, trace: Trace) -> Mapping[str, Brief]:
        row, reply = self._rows[task.id], self._reply(trace)
        if not (self.options.judged and reply.strip()):
            return {}
        prompt = self._corpus.prompts[row]
        return {"correct": judge.question(prompt, self._expected(row), reply, self.options.rubric)}

    def derived_data(self, task: Task, trace: Trace) -> Json:
        return {"expected": self._expected(self._rows[task.id])}

    def measure(self, task: Task, trace: Trace) -> Metrics:
        row, reply, options = self._rows[task.id], self._reply(trace), self.options
        answers = self._answers(row)
        letters = self._corpus.targets[row] if self._corpus.choices[row] else ()
        metrics: Metrics = {
            "exact": is_exact(reply, (*answers, *letters), case_sensitive=options.case_sensitive),
            "contains": contains(reply, answers, case_sensitive=options.case_sensitive),
        }
        if numbers := list(filter(None, map(only_number, answers))):
            said = last_number(reply)
            metrics["number"] = said is not None and is_among(said, numbers, options.tolerance or 0)
        if right := self._letters(row):
            metrics["choice"] = self._picked(row, reply) in right
        if verdicts := [each for each in trace.verdicts if each.step.failure is None]:
            metrics["judge"] = judge.share_in_favour(verdicts)
        elif options.judged and not reply.strip():
            metrics["judge"] = 0.0
        return metrics

    def mistakes(self, task: Task, trace: Trace) -> Iterator[str]:
        """Any matcher may come to decide, so a reply that one of them fails gets its line."""
        metrics = self.measure(task, trace)
        if all(verdict == 1 for verdict in metrics.values()):
            return
        row, reply = self._rows[task.id], self._reply(trace).strip()
        expected = " or ".join(map(_quoted, self._expected(row)[:_ANSWERS_SHOWN]))
        got = _quoted(reply) if reply else "no answer"
        if reply and self._matcher == "choice":
            got += f", which picks {self._picked(row, reply) or 'no one choice'}"
        elif reply and self._matcher == "number":
            said = last_number(reply)
            if said is None or said.text != reply:
                got += f", whose last number is {said.text}" if said else ", which has no number"
        elif not reply and self.options.reply_pattern and (whole := reply_text(trace.answer)):
            got = f"{_quoted(whole)}, in which --reply-pattern finds nothing"
        yield f"expected {expected}, got {got}"
        if trace.failure and trace.failure.kind == "output_limit":
            yield "To score a cut reply as it stands, run with -o keep_cut_reply=true."

    def _reply(self, trace: Trace) -> str:
        text, pattern = reply_text(trace.answer), self.options.reply_pattern
        return (cut(pattern, text) or "") if pattern else text

    def _answers(self, row: int) -> Sequence[str]:
        """Return the right answers in words, also where the targets are letters of choices."""
        targets, choices = self._corpus.targets[row], self._corpus.choices[row]
        return [choices[LETTERS.index(letter)] for letter in targets] if choices else targets

    def _expected(self, row: int) -> list[str]:
        targets = self._corpus.targets[row]
        if not self._corpus.choices[row]:
            return list(targets)
        return list(map("{}) {}".format, targets, self._answers(row)))

    def _letters(self, row: int) -> list[str]:
        """Return the right letters. A question may spell its choices out in its own text."""
        return list(filter(None, map(letter_in, self._corpus.targets[row])))

    def _picked(self, row: int, reply: str) -> str | None:
        choices = self._corpus.choices[row]
        return picked(reply, choices, len(choices) or len(LETTERS))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching a large file's objects for cycles, of which there are none, costs a third more."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _quoted(text: str) -> str:
    """Keep the end, where the answer is."""
    return repr(text if len(text) <= _CHARACTERS_SHOWN else f"...{text[-_CHARACTERS_SHOWN:]}")
