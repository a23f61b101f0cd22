"""Getting the files of a git source, from wherever the user has them."""

from collections.abc import Sequence
from pathlib import Path

from benchproof import UsageError
from benchproof_usages._documents import GitSource
from benchproof_usages._evaluation.archives import unpack
from benchproof_usages._evaluation.audit import Audit
from benchproof_usages._git import fetch_commit, git


def materialise(
    source: GitSource, root: Path, *, corpus: Path, audit: Audit | None, clones: Path | None
) -> None:
    """Write a commit's files to a new folder. An audited evaluation has them in an archive."""
    if audit and not audit.is_foreign:
        unpack(audit.archive_of(source), root)
    elif clones and (clone := _clone_with(source.commit, clones)):
        fetch_commit(str(clone), source.commit, root)
    elif audit and (archive := audit.foreign_archive_of(source)):
        unpack(archive, root)
    else:
        local = corpus / source.repo
        try:
            fetch_commit(str(local) if local.is_dir() else source.repo, source.commit, root)
        except UsageError as error:
            error.add_note(
                f"If you have a clone of {source.repo} with the commit {source.commit}, "
                "give the folder that holds it as --sources."
            )
            raise


def _clone_with(commit: str, clones: Path) -> Path | None:
    """A commit's id is a hash of its files, so it does not matter what a clone is called."""
    for folder in _repositories(clones):
        try:
            git(folder, "cat-file", "-e", f"{commit}^{{commit}}")
        except UsageError:
            continue
        return folder
    return None


def _repositories(clones: Path) -> Sequence[Path]:
    """Find clones, bare ones too, as the folder itself, NAME or OWNER/NAME."""
    if not clones.is_dir():
        raise UsageError(f"--sources takes a folder of git clones, and {clones} is no folder.")
    folders = [clones, *sorted(clones.glob("*/")), *sorted(clones.glob("*/*/"))]
    return [
        folder.resolve()
        for folder in folders
        if (folder / ".git").exists() or (folder.suffix == ".git" and (folder / "HEAD").is_file())
    ]
