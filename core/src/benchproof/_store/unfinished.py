"""What episodes have saved on their way to the journal: a file for each, a stage on each line."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from benchproof._base.errors import UsageError
from benchproof._base.files import writing
from benchproof._base.json import Json, digest
from benchproof._base.record import Record
from benchproof._scoring.tally import Bill, Key, joined
from benchproof._store.folder import UNFINISHED
from benchproof._store.parsing import Damaged, parse_stored, read_as_written


class Stage(Record):
    """Something that was paid for, such as a model's turn, or a cost that bought nothing."""

    format: int = 2
    task: str
    repeat: int
    attempt: int
    name: str
    value: Json
    spent: Bill


def bill_of(stages: Iterable[Stage], attempt: int) -> Bill:
    return joined(stage.spent for stage in stages if stage.attempt == attempt)


class Unfinished:
    """Whichever process works on an episode appends to its file, and holds none open."""

    def __init__(self, run_folder: Path) -> None:
        self.run_folder = run_folder
        self._folder = run_folder / UNFINISHED

    def append(self, stage: Stage) -> None:
        path = self._path((stage.task, stage.repeat))
        # The break goes first, to part this line from one that a kill left torn.
        line = b"\n" + stage.model_dump_json().encode()
        with writing(path):
            if not self._folder.is_dir():
                self._folder.mkdir(exist_ok=True)
            with path.open("ab") as file:
                file.write(line)

    def read(self, key: Key) -> list[Stage]:
        return _stages_in(self._path(key))

    def episodes(self) -> Iterable[tuple[Key, list[Stage]]]:
        for path in sorted(self._folder.glob("*.jsonl")):
            stages = _stages_in(path)
            # A sync tool's second copy has another name, and must not be billed again.
            if stages and path == self._path(key := (stages[0].task, stages[0].repeat)):
                yield key, stages

    def discard(self, key: Key) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def keep_only(self, keys: Iterable[Key]) -> None:
        kept = set(map(self._path, keys))
        with suppress(OSError):
            for path in set(self._folder.glob("*.jsonl")) - kept:
                path.unlink()
            self._folder.rmdir()

    def _path(self, key: Key) -> Path:
        return self._folder / f"{digest(key)[:24]}.jsonl"


def _stages_in(path: Path) -> list[Stage]:
    stages = []
    try:
        content = read_as_written(path)
    except UsageError:
        # A run that is under way may just have finished the episode.
        if path.exists():
            raise
        return []
    for line in filter(None, content.split(b"\n")):
        # A stage that is lost is only done again.
        with suppress(Damaged):
            stages.append(parse_stored(line, Stage, path))
    return stages
