"""Finding an image by its checksum: in a registry, in the local store, or by building it."""

import json
import logging
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from benchproof import BenchproofError, Json, UsageError
from benchproof_release._building import build
from benchproof_release._identity import Image, ImageIdentity
from benchproof_release._programs import ProgramError, call
from benchproof_release._recipe import Recipe
from benchproof_release._source import Source

_REPOSITORY = re.compile(r"(?P<host>[A-Za-z0-9][\w.-]*)(:\d+)?(/[a-z0-9][a-z0-9._-]*)+")
# How skopeo relays that a tag or a name is absent: in the words of the distribution specification,
# with a code of the registry's own, as Harbor's NOT_FOUND is, or as a bare status.
_ABSENT = re.compile(
    r"manifest unknown|name unknown|: unknown: .*not found|StatusCode: 404\b", re.IGNORECASE
)
_logger = logging.getLogger("benchproof")


class _Published(NamedTuple):
    digest: str
    id: str


class Repository:
    """A name in a registry, such as `registry.example.org/team/benchproof`."""

    def __init__(self, name: str) -> None:
        match = _REPOSITORY.fullmatch(name)
        if match is None or not re.search(r"[.:]|^localhost$", name.partition("/")[0]):
            raise UsageError(f"Write the registry as HOST/NAME, with no tag, not {name!r}.")
        self.name = name
        self._tls = ["--tls-verify=false"] if match["host"] in ("localhost", "127.0.0.1") else []

    def _inspect(self, reference: str, *flags: str) -> Json:
        address = f"docker://{self.name}{reference}"
        return json.loads(call("skopeo", "inspect", *self._tls, *flags, address))

    def resolve(self, identity: ImageIdentity) -> _Published | None:
        try:
            found = self._inspect(f":{identity.tag}", "--no-tags")
        except ProgramError as error:
            if _ABSENT.search(str(error)):
                return None
            raise
        _verify(found, identity, f"{self.name}:{identity.tag}")
        configuration = self._inspect(f"@{found['Digest']}", "--raw").get("config", {})
        return _Published(found["Digest"], configuration.get("digest", "").removeprefix("sha256:"))

    def pull(self, image: _Published) -> None:
        pulled = call("podman", "pull", "--quiet", *self._tls, f"{self.name}@{image.digest}")
        if pulled.strip() != image.id:
            raise BenchproofError(f"{self.name} sent another image than its manifest names.")

    def push(self, image_id: str, tag: str) -> None:
        call("podman", "push", *self._tls, image_id, f"docker://{self.name}:{tag}")


def local_name(identity: ImageIdentity) -> str:
    return f"localhost/benchproof:{identity.tag}"


def obtain(
    identity: ImageIdentity,
    recipe: Callable[[], Recipe],
    *,
    source: Path | None,
    repository: Repository | None,
    expected: Mapping[str, str] | None = None,
    force: bool = False,
    publish: bool = False,
) -> Image:
    """Recipe and source are needed only to build. `expected` is a report's account of the image."""
    if publish:
        _require_publishable(repository, force, source)
    started, name = time.monotonic(), local_name(identity)
    remote = repository.resolve(identity) if repository and not force else None
    stored = None if force else _stored_id(identity)
    origin: Literal["store", "registry", "built"] = "store"
    if repository and remote:
        _require_unmoved(remote, expected or {}, repository)
        if stored != remote.id:
            repository.pull(remote)
            call("podman", "tag", remote.id, name)
            stored, origin = _stored_id(identity), "registry"
    resolved = constructed = time.monotonic()
    if stored is None:
        _logger.warning("Building the image %s, which takes about a minute.", identity.runner)
        build(recipe(), identity, Source(source), name)
        stored, origin, constructed = _stored_id(identity), "built", time.monotonic()
    assert stored is not None
    publish = publish and remote is None
    if repository and publish:
        repository.push(stored, identity.tag)
        remote = repository.resolve(identity)
    return Image(
        identity=identity,
        id=stored,
        digest=remote.digest if remote and remote.id == stored else None,
        origin=origin,
        published=publish,
        resolution_seconds=round(resolved - started, 3),
        construction_seconds=round(constructed - resolved, 3),
    )


def _require_publishable(repository: Repository | None, force: bool, source: Path | None) -> None:
    if repository is None:
        raise UsageError("--publish needs --registry.")
    if force:
        raise UsageError("A forced rebuild is never published, as that would move a tag.")
    if Source(source).is_dirty():
        raise UsageError("Nothing is published from a checkout with uncommitted changes.")


def _require_unmoved(remote: _Published, expected: Mapping[str, str], place: Repository) -> None:
    if expected.get("digest", remote.digest) != remote.digest and expected.get("id") != remote.id:
        raise BenchproofError(
            f"The tag in {place.name} has moved: the report was made in {expected['digest']}, "
            f"and the tag now names {remote.digest}. Leave out --registry to build the image."
        )
    if expected.get("id", remote.id) != remote.id:
        _logger.warning("The image in %s is another build than the report's.", place.name)


def _stored_id(identity: ImageIdentity) -> str | None:
    name = local_name(identity)
    if not call("podman", "images", "--quiet", name).strip():
        return None
    [found] = json.loads(call("podman", "image", "inspect", name))
    _verify(found, identity, name)
    return str(found["Id"])


def _verify(found: Json, identity: ImageIdentity, name: str) -> None:
    labels = found.get("Labels") or {}
    wrong = [label for label, value in identity.labels.items() if labels.get(label) != value]
    if f"{found.get('Os')}/{found.get('Architecture')}" != identity.platform:
        wrong.append("the platform")
    if wrong:
        raise BenchproofError(
            f"The tag {name} has moved to another image, which differs in {', '.join(wrong)}."
        )
