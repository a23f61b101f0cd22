"""A file's rows as questions, all checked before anything is spent."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchproof import Task, UsageError
from benchproof_dataset._options import DatasetOptions
from benchproof_dataset._reading import columns as usual
from benchproof_dataset._reading.choices import as_letters, read_choices
from benchproof_dataset._reading.columns import Columns, key, read_sheet
from benchproof_dataset._reading.images import Pictures, image_cells
from benchproof_dataset._reading.prompts import (
    ASK_FOR_A_LETTER,
    Template,
    as_text,
    lettered,
    read_messages,
)
from benchproof_dataset._reading.targets import read_targets

# With a single group, the interval is taken over the rows.
_ONE_GROUP = "all"


class Corpus:
    """Lists with an item for each row: a large file would take long to make objects of."""

    def __init__(self, options: DatasetOptions) -> None:
        template = Template(options.template or "")
        if options.template is not None and not template.fields:
            raise UsageError("--template has no {input} or {COLUMN}, so no question would be put.")
        self.sheet = sheet = read_sheet(options, [*filter("choices".__ne__, template.fields)])
        self.notes: list[str] = []
        self.images: dict[int, list[tuple[Path | bytes, str]]] = defaultdict(list)
        self._options = options
        self._columns = columns = Columns(sheet)
        self._pictures = Pictures(options.corpus.parent)
        # What a flag names is not free to be taken for something else.
        for flag, name in (("--input", options.input), ("--group", options.group)):
            columns.find(name or "", (), flag, ("stem", "text"))

        places = self._target_places()
        self.target_place = places[0]
        self.targets = read_targets(sheet, places, options, self.notes)
        choices, offered = read_choices(columns, options)
        self.choices = [each.texts for each in choices]
        if offered:
            self.targets = as_letters(
                *(self.targets, choices, sheet, places[0], options.target_as),
                are_listed=len(offered) == 1,
                notes=self.notes,
            )
        self.systems = self._systems()
        self.prompts = self._prompts(template, places, offered)
        for row, place, cell in image_cells(columns, options):
            self._add_image(row, place, cell)
        self.ids = self._ids()
        self._groups = self._read_groups()
        self._labels = self._read_labels()

    def tasks(self) -> Iterator[Task]:
        for row, name in enumerate(self.ids):
            images = [digest for _, digest in self.images.get(row, ())]
            content = (self.prompts[row], self.systems[row], *self.targets[row], "", *images)
            yield Task(
                id=name,
                group=self._groups[row],
                digest=hashlib.sha256("\0".join(content).encode()).hexdigest(),
                labels={label: cells[row] for label, cells in self._labels.items() if cells[row]},
                inputs={},  # Copying the default would take as long as all the rest.
                features=("images",) if images else (),
            )

    def _target_places(self) -> list[int]:
        columns, given = self._columns, self._options.target
        places = columns.find(given, usual.TARGETS, "--target", ("value", "text", "aliases"))
        if not places:
            raise columns.missing("right answers", "--target")
        for name in usual.ALIASES if given is None else ():
            places += columns.find(None, [[name]], "--target")
        return places

    def _systems(self) -> list[str]:
        if self._options.system is None:
            for place in self._columns.find(None, usual.SYSTEMS, "--system"):
                return self.sheet.cells(place)
        return [self._options.system or ""] * len(self.sheet)

    def _prompts(self, template: Template, targets: list[int], offered: list[int]) -> list[str]:
        if not template.fields:
            prompts, shows_choices = self._with_context(self._questions()), False
        else:
            columns, shows_choices = {}, "choices" in template.fields
            for field in dict.fromkeys(template.fields):
                columns[field], places = self._field(field)
                shows_choices |= not {*places}.isdisjoint(offered)
                if {*places} & {*targets}:
                    raise UsageError(
                        f"--template: {{{field}}} would give the answer away. For the word itself, "
                        f"write {{{{{field}}}}}."
                    )
            prompts = template.fill(columns)
        if shows_choices or not offered:
            return prompts
        return [
            f"{prompt}\n\n{lettered(choices)}\n\n{ASK_FOR_A_LETTER}" if choices else prompt
            for prompt, choices in zip(prompts, self.choices, strict=True)
        ]

    def _field(self, field: str) -> tuple[list[str], list[int]]:
        """Return what a template's field stands for in each row, and its column if it is one."""
        if field == "choices" and any(self.choices):
            return list(map(lettered, self.choices)), []
        is_a_column = any(key(name) == field for name in self.sheet.names)
        if field in ("input", "question") and not is_a_column:
            return self._questions(), []
        try:
            places = self._columns.named(field, "--template")
        except UsageError as error:
            raise UsageError(f"{error} For the word itself, write {{{{{field}}}}}.") from None
        if field in ("input", "question"):
            return self._texts(places[0]), places
        return list(map(as_text, self.sheet.values(places[0]))), places

    def _questions(self) -> list[str]:
        given = self._options.input
        places = self._columns.find(given, usual.INPUTS, "--input or --template", ("stem", "text"))
        if not places:
            raise self._columns.missing("questions", "--input")
        if places[0] == self.target_place:
            raise UsageError("--input and --target name the same column.")
        questions = self._texts(places[0])
        for row, text in enumerate(questions):
            if not text or text.isspace():
                raise self.sheet.error(row, places[0], "there is no question. Give it one.")
            if text == self.sheet.names[places[0]]:
                raise self.sheet.error(row, places[0], "the header is repeated. Delete this row.")
        return questions

    def _texts(self, place: int) -> list[str]:
        """Read a column of questions, any of which may be a list of chat messages."""
        texts: list[Any] = self.sheet.values(place)
        most_turns = 0
        for row, cell in enumerate(texts):
            if isinstance(cell, str):
                continue
            try:
                chat = read_messages(cell)
            except ValueError as error:
                raise self.sheet.error(row, place, f"{error}.") from None
            texts[row], most_turns = chat.text, max(most_turns, chat.turns)
            self.systems[row] = "\n\n".join(filter(None, [self.systems[row], chat.system]))
            for image in chat.images:
                self._add_image(row, place, image)
        if most_turns > 1:
            self.notes.append("A question's earlier turns are quoted within a single message.")
        return texts

    def _with_context(self, questions: list[str]) -> list[str]:
        for place in self._columns.find(None, usual.CONTEXTS, "--template"):
            self.notes.append(
                f"The column {self.sheet.names[place]!r} stands before each question. "
                "--template changes that."
            )
            pairs = zip(map(as_text, self.sheet.values(place)), questions, strict=True)
            return ["\n\n".join(filter(None, pair)) for pair in pairs]
        return questions

    def _add_image(self, row: int, place: int, cell: object) -> None:
        try:
            source = self._pictures.source(cell)
            self.images[row].append((source, self._pictures.digest(source)))
        except (ValueError, OSError, UsageError) as error:
            advice = "If the column holds no images, pass --image ''."
            raise self.sheet.error(row, place, f"{str(error).rstrip('.')}. {advice}") from None

    def _ids(self) -> list[str]:
        for place in self._columns.find(self._options.id, [["id"]], "--id"):
            ids = self._names(place)
            first_rows: dict[str, int] = {}
            for row, name in enumerate(ids):
                first = first_rows.setdefault(name, row)
                if first != row or not name:
                    fault = f"{name!r} is also on {self.sheet.where(first)}" if name else "no id"
                    advice = "Give each row its own, or number the rows with --id ''."
                    raise self.sheet.error(row, place, f"{fault}. {advice}")
            return ids
        return list(map(str, range(1, len(self.sheet) + 1)))

    def _read_groups(self) -> list[str]:
        for place in self._columns.find(self._options.group, [["group"]], "--group"):
            pairs = zip(self._names(place), self.ids, strict=True)
            return [group or f"task {name}" for group, name in pairs]
        return [_ONE_GROUP] * len(self.sheet)

    def _read_labels(self) -> dict[str, list[str]]:
        named = [self._columns.named(name, "--label")[0] for name in self._options.label if name]
        names = self.sheet.names
        labels = {}
        for place in named if self._options.label else self._columns.labels():
            # Inspect AI keeps them under `metadata`.
            short = names[place].removeprefix("metadata.")
            labels[names[place] if short in names else short] = self._names(place)
        return labels

    def _names(self, place: int) -> list[str]:
        return [unicodedata.normalize("NFC", cell.strip()) for cell in self.sheet.cells(place)]
