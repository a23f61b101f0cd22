"""The pictures that a run keeps beside its journal."""

from contextlib import suppress
from pathlib import Path

from benchproof import Image, UsageError

_FOLDER = "images"


def copy_run_images(run: Path, target: Path) -> None:
    """Copy each image that its name is the hash of. Other files stay behind."""
    folder = run / _FOLDER
    for path in folder.iterdir() if folder.is_dir() else ():
        with suppress(UsageError):
            if path.is_file() and (image := Image.file(path)).digest == path.stem:
                (target / _FOLDER).mkdir(exist_ok=True)
                (target / _FOLDER / path.name).write_bytes(image.content)
