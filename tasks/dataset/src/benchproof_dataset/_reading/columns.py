"""Which column is which."""

import re
from collections.abc import Sequence
from functools import cached_property

from benchproof import UsageError
from benchproof_dataset._options import DatasetOptions
from benchproof_tables import Sheet, fold, read_table

MAX_ROWS = 1_000_000

Tiers = Sequence[Sequence[str]]
"""The usual names of a column. Those of a later tier count only if no earlier one is there."""

INPUTS: Tiers = (
    ("question", "input", "prompt", "problem", "query", "instruction", "messages"),
    ("questions", "inputs", "question text", "q", "text", "sentence"),
)
TARGETS: Tiers = (
    (
        *("answer", "target", "answers", "targets", "answer key", "ideal", "final answer"),
        *("correct answer", "right answer", "expected", "expected answer", "expected output"),
        *("gold", "gold answer", "ground truth", "reference", "reference answer"),
    ),
    ("label", "output", "solution", "response", "completion", "correct", "answer index"),
)
ALIASES = ("aliases", "answer aliases", "alternatives", "accepted answers")
CHOICES: Tiers = (("choices", "options", "endings", "question.choices"),)
CONTEXTS: Tiers = (("context", "passage"),)
SYSTEMS: Tiers = (("system prompt", "system message"),)

_ONE_CHOICE = re.compile(
    r"(?P<stem>(?:choices?|options?|op|answer|ending)\.?|)(?P<mark>[a-z]|\d\d?)"
)
_IMAGE = re.compile(r"(?:images?|img|picture)(?:\d+|path|paths|file|url)?")
_TELLS_THE_ANSWER = re.compile(
    "answer|target|label|solution|explanation|rationale|reason|correct|gold|truth|expected|ideal"
    "|output|response|reference"
)
_MOST_VALUES_OF_A_LABEL = 200
_LONGEST_LABEL = 80


def key(name: str) -> str:
    """Make answerKey, answer_key and "Answer key" one name."""
    return re.sub(r"[\s_-]", "", fold(name))


def read_sheet(options: DatasetOptions, fields: Sequence[str]) -> Sheet:
    """Read the corpus, whose header has a column that was named or a usual one."""
    given = [name for name in (options.input, options.target, *fields) if name]
    usual = [*INPUTS[0], *TARGETS[0], *INPUTS[1], *TARGETS[1]]
    try:
        return read_table(
            options.corpus,
            [*given, *usual],
            sheet=options.sheet,
            key=key,
            max_rows=MAX_ROWS,
            verbatim=True,
        )
    except UsageError as error:
        if "no column is named" in str(error):
            advice = "Name the columns in the first row, and choose them with --input and --target."
            raise UsageError(f"{error} {advice}") from None
        raise UsageError(str(error).replace("Choose the sheet", "Choose with --sheet")) from None


class Columns:
    """Finds columns by flag or by their usual names, and remembers which are taken."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.taken: set[int] = set()
        self._keys = list(map(key, sheet.names))

    @cached_property
    def _filled(self) -> list[int]:
        return [place for place in range(len(self._keys)) if any(self.sheet.values(place))]

    def named(self, name: str, flag: str, parts: Sequence[str] = ()) -> list[int]:
        """Find a column or, where it holds objects, the columns of the keys in `parts`."""
        found = self._spelled(name, parts)
        if not found:
            try:
                found = [self.sheet.position(name)]
            except UsageError as error:
                raise UsageError(f"{flag}: {error}") from None
        self.taken.update(found)
        return found

    def find(
        self, given: str | None, usual: Tiers, flag: str, parts: Sequence[str] = ()
    ) -> list[int]:
        """Find the column that a flag names, or else the only one with a usual name."""
        if given is not None:
            return self.named(given, flag, parts) if given else []
        for tier in usual:
            names = [name for name in tier if {*self._spelled(name, parts)} - self.taken]
            if len(names) > 1:
                titles = [self.sheet.names[self._spelled(name, parts)[0]] for name in names]
                raise UsageError(
                    f"{self.sheet.source}: {' and '.join(map(repr, titles))} could each be meant. "
                    f"Choose with {flag}."
                )
            if names:
                return self.named(names[0], flag, parts)
        return []

    def missing(self, what: str, flag: str) -> UsageError:
        shown = ", ".join(name[:40] for name in self.sheet.names[:40] if name)
        return UsageError(
            f"{self.sheet.source}: no column has a usual name for {what} and holds any. "
            f"Choose it with {flag}. Columns: {shown}."
        )

    def _spelled(self, name: str, parts: Sequence[str]) -> list[int]:
        found = []
        for wanted in map(key, (name, *(f"{name}.{part}" for part in parts))):
            places = [place for place in self._filled if self._keys[place] == wanted]
            found += [self.sheet.position(name)] if len(places) > 1 else places
        return found

    def one_for_each_choice(self) -> list[int]:
        """Find a run of columns such as A, B, C or option1, option2."""
        runs: dict[str, dict[str, int]] = {}
        for place, name in enumerate(self._keys):
            match = _ONE_CHOICE.fullmatch(name)
            if match and place not in self.taken and (match["stem"] or match["mark"].isalpha()):
                runs.setdefault(match["stem"], {})[match["mark"]] = place
        for stem, marks in runs.items():
            numbers = [str(number) for number in range(int("0" not in marks), 27)]
            # answer1 and answer2 are as likely to be two right answers.
            for order in ["abcdefghijklmnopqrstuvwxyz", *[numbers] * (stem != "answer")]:
                count = next((n for n, mark in enumerate(order) if mark not in marks), len(order))
                if count > 1:
                    found = [marks[mark] for mark in order[:count]]
                    self.taken.update(found)
                    return found
        return []

    def image_names(self) -> list[str]:
        stems = (self.sheet.names[place].partition(".")[0] for place in self._filled)
        return [stem for stem in dict.fromkeys(stems) if _IMAGE.fullmatch(key(stem))]

    def labels(self) -> list[int]:
        """Find the columns left over that have a few short values, and do not tell the answer."""
        found = []
        for place in self._filled:
            name = self._keys[place]
            if place in self.taken or not name or _TELLS_THE_ANSWER.search(name):
                continue
            values = self.sheet.values(place)
            if all(isinstance(value, str) and len(value) <= _LONGEST_LABEL for value in values):
                found += [place] * (len(set(values)) <= _MOST_VALUES_OF_A_LABEL)
        return found
