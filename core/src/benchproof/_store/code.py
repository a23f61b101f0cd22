"""The copies that a run keeps of plugins that are single files, and finding those files again."""

from pathlib import Path

from benchproof._base.errors import UsageError
from benchproof._base.files import atomic_file, writing
from benchproof._contracts.manifest import Manifest
from benchproof._plugins.code import CODE_OF
from benchproof._plugins.files import SourceFile
from benchproof._plugins.registry import Registry, files_used
from benchproof._store.folder import CODE


def keep_files(registry: Registry, run_folder: Path) -> None:
    for name, file in files_used(registry).items():
        with writing(run_folder / CODE):
            (run_folder / CODE).mkdir(exist_ok=True)
        with atomic_file(run_folder / CODE / name) as copy:
            copy.write(file.content)


def find_files(
    manifest: Manifest, run_folder: Path | None, *, as_pinned: bool = False
) -> dict[str, SourceFile]:
    """Read each file where it was or, failing that, a copy with the pinned hash.

    A copy may be in the current folder, or in `run_folder` if the caller trusts that run.
    `as_pinned` prefers such a copy to a file that has been edited since.
    """
    found = {}
    for name, path in manifest.files.items():
        pinned = manifest.platform.get(CODE_OF + name)
        places = [path, Path(name), *([run_folder / CODE / name] if run_folder else [])]
        files = [SourceFile.read(place) for place in places if place.is_file()]
        exact = [file for file in files if file.digest == pinned]
        if path.is_file():
            # Under its own path, where it finds the data that lie beside it.
            found[name] = SourceFile(path, (exact if as_pinned and exact else files)[0].content)
        elif exact:
            found[name] = exact[0]
        else:
            raise UsageError(
                f"The run used the file {path}, which is gone. Put it back, or into the current "
                f"folder. A run keeps a copy as {CODE}/{name}."
            )
    return found
