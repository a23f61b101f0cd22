"""The journal of a run's finished episodes, with their images beside it."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from benchproof._base.errors import UsageError
from benchproof._base.files import atomic_file, writing
from benchproof._contracts.image import Image, file_name
from benchproof._contracts.records import Episode, images_in
from benchproof._store.folder import IMAGES, JOURNAL, REPORT
from benchproof._store.journal import Journal


class EpisodeJournal(Journal[Episode]):
    _remedy = (
        f"Restore the file from a copy. Failing that, delete that line, and {REPORT} if it is "
        "there: 'benchproof resume' then plays that one episode again."
    )

    def __init__(self, run_folder: Path) -> None:
        super().__init__(run_folder / JOURNAL, Episode)

    def append(self, record: Episode) -> None:
        if record.format > 1:
            save_images(images_in(record.trace), self.path.parent)
        super().append(record)

    def read_at(self, offset: int) -> Episode:
        episode = super().read_at(offset)
        load_images(images_in(episode.trace), self.path.parent)
        return episode

    def grew_from(self, earlier_digest: str | None) -> bool:
        """Say whether the file begins with the journal that has this digest."""
        hashed = hashlib.sha256()
        for line in self._lines():
            hashed.update(line)
            if hashed.hexdigest() == earlier_digest:
                return True
        return False


def save_images(images: Iterable[Image], run_folder: Path) -> None:
    for image in images:
        path = run_folder / IMAGES / file_name(image)
        if image._content is not None and not path.exists():
            with writing(path.parent):
                path.parent.mkdir(exist_ok=True)
            with atomic_file(path) as file:
                file.write(image.content)


def load_images(images: Iterable[Image], run_folder: Path) -> None:
    """Give images their bytes. One that is lost raises only when they are asked for."""
    for image in images:
        with suppress(UsageError):
            found = Image.file(run_folder / IMAGES / file_name(image))
            if found.digest == image.digest:
                image._content = found.content
