"""Source archives: which git tree one holds, and unpacking it without leaving a folder."""

import hashlib
import shutil
import tarfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import IO, TypeAlias

from benchproof import UsageError
from benchproof_usages._workspace import MAX_FILES, Workspace, plain_path

_MAX_GIBIBYTES = 4
_MAX_DEPTH = 100

Tree: TypeAlias = "dict[str, Tree | tuple[str, str]]"


def object_id(kind: str, size: int, chunks: Iterable[bytes]) -> str:
    hashed = hashlib.sha1(f"{kind} {size}\0".encode(), usedforsecurity=False)
    for chunk in chunks:
        hashed.update(chunk)
    return hashed.hexdigest()


def tree_id(archive: Path, gitlinks: Mapping[str, str]) -> str:
    """Compute what `git write-tree` would for the archive's files."""
    root: Tree = {}
    for path, member, content in _members(archive):
        if content is None:
            target = _name_bytes(member.linkname)
            entry = "120000", object_id("blob", len(target), [target])
        else:
            mode = "100755" if member.mode & 0o100 else "100644"
            entry = mode, object_id("blob", member.size, _chunks(content))
        _insert(root, path, entry)
    for path, commit in gitlinks.items():
        _insert(root, path, ("160000", commit))
    return _hash_tree(root)


def unpack(archive: Path, folder: Path) -> None:
    folder.mkdir()
    links = []
    try:
        for path, member, content in _members(archive):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                links.append((path, member.linkname))
                continue
            with (folder / path).open("xb") as file:
                shutil.copyfileobj(content, file)
            (folder / path).chmod(0o755 if member.mode & 0o100 else 0o644)
        # Links come last, when every folder is a real one, so nothing is written through them.
        for path, target in links:
            (folder / path).symlink_to(target)
        for path, _ in links:
            Workspace(folder).locate(path)
    except OSError as error:
        raise UsageError(f"{archive.name} cannot be unpacked: {error.strerror}.") from error


def _members(archive: Path) -> Iterator[tuple[str, tarfile.TarInfo, IO[bytes] | None]]:
    """Yield files with their content, and links without."""
    size = 0
    try:
        with tarfile.open(archive) as tar:
            for count, member in enumerate(tar):
                size += member.size
                if count > 2 * MAX_FILES or size > _MAX_GIBIBYTES << 30:
                    raise ValueError(f"it holds over {MAX_FILES:,} files or {_MAX_GIBIBYTES} GiB")
                path = _safe_path(member)
                if not member.isdir():
                    yield path, member, tar.extractfile(member) if member.isfile() else None
    except (tarfile.TarError, zlib.error, EOFError, OSError, ValueError) as error:
        raise UsageError(f"{archive.name} is refused: {error}.") from error


def _safe_path(member: tarfile.TarInfo) -> str:
    path = plain_path(member.name)
    parts = PurePosixPath(path).parts
    if not (member.isdir() or member.isfile() or member.issym()) or not (parts or member.isdir()):
        raise ValueError(f"{path!r} is not a file, a folder or a symbolic link")
    if len(parts) > _MAX_DEPTH:
        raise ValueError(f"its folders are nested more than {_MAX_DEPTH} deep")
    if member.issym():
        depth = len(parts) - 1
        for step in PurePosixPath(member.linkname).parts:
            depth += -1 if step == ".." else 1
            if depth < 0 or step.startswith("/"):
                raise ValueError(f"the link {path!r} leads outside the archive")
    return path


def _chunks(content: IO[bytes]) -> Iterator[bytes]:
    try:
        while chunk := content.read(1 << 20):
            yield chunk
    except (tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise UsageError(f"The archive is damaged: {error}.") from error


def _insert(tree: Tree, path: str, entry: tuple[str, str]) -> None:
    *folders, name = path.split("/")
    for folder in folders:
        inner = tree.setdefault(folder, {})
        if not isinstance(inner, dict):
            raise UsageError(f"The archive's {path!r} lies below a file or a link.")
        tree = inner
    if name in tree:
        raise UsageError(f"The archive holds {path!r} twice.")
    tree[name] = entry


def _hash_tree(tree: Tree) -> str:
    rows = []
    for name, entry in tree.items():
        mode, target = ("40000", _hash_tree(entry)) if isinstance(entry, dict) else entry
        # git sorts a folder as if its name ended in a slash.
        order = _name_bytes(f"{name}/" if isinstance(entry, dict) else name)
        rows.append((order, _name_bytes(f"{mode} {name}\0") + bytes.fromhex(target)))
    content = b"".join(row for _, row in sorted(rows))
    return object_id("tree", len(content), [content])


def _name_bytes(name: str) -> bytes:
    return name.encode(errors="surrogateescape")
