"""Finding plugins without importing them, and loading one on demand."""

import difflib
import logging
import re
import traceback
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import importlib_metadata
from importlib_metadata import EntryPoint

from benchproof._base.errors import MissingPackage, PluginError

if TYPE_CHECKING:
    from benchproof._plugins.files import SourceFile

_GROUP_PREFIX = "benchproof."
_SENT_TO_WORKERS = ("_added", "_files", "_revisions_wanted")
_logger = logging.getLogger("benchproof")


@dataclass(frozen=True)
class Plugin:
    """What the installed metadata says of one plugin."""

    kind: str
    name: str
    target: str
    distribution: str
    version: str
    summary: str
    is_file: bool = False
    """Then `distribution` is its path, and `version` its hash."""

    def __str__(self) -> str:
        if self.is_file:
            return f"{singular(self.kind)} in {self.distribution}"
        return f"{singular(self.kind)} {self.name!r} (from {self.distribution} {self.version})"


class Registry:
    """The plugins that are installed, and any that a program adds.

    A `kind` is an entry-point group without its prefix: `adapters` for `benchproof.adapters`.
    A family may invent kinds of its own.

    A class whose results have changed lists its earlier revisions, oldest first, in its attribute
    `earlier`. A new run pins the newest, and a stored run gets the one that it was made with.
    """

    def __init__(self) -> None:
        self._added: dict[tuple[str, str], Any] = {}
        self._used: dict[str, set[str]] = {}
        """The top-level packages that were imported, by distribution."""
        self._revisions_wanted: Mapping[str, int] | None = None
        self._revisions_used: dict[str, int] = {}
        self._files: dict[str, SourceFile] = {}
        self._files_used: set[str] = set()
        self._takes_files = False

    def __getstate__(self) -> dict[str, Any]:
        # A worker has its own installation, which may differ.
        return vars(Registry()) | {name: vars(self)[name] for name in _SENT_TO_WORKERS}

    def add(self, kind: str, name: str, plugin: object) -> None:
        """Use an object that is not installed. It hides an installed plugin of that name."""
        self._added[kind, name] = plugin

    def add_file(self, path: str | Path) -> str:
        """Let a Python file serve as a plugin of any kind. Return its name, which is the file's.

        Loading it runs it, so add only what the user named, never what a report or an agent did.
        """
        from benchproof._plugins.files import SourceFile

        file, name = SourceFile.read(Path(path)), Path(path).name
        if (other := self._files.setdefault(name, file)).path != file.path:
            raise PluginError(f"{other.path} and {file.path} have the same name. Rename one.")
        self._files[name] = file
        return name

    def copy(self) -> "Registry":
        """Return a registry with the same plugins, which has loaded none yet."""
        fresh = Registry()
        fresh._added, fresh._installed = dict(self._added), self._installed
        fresh._revisions_wanted, fresh._files = self._revisions_wanted, dict(self._files)
        return fresh

    def kinds(self) -> list[str]:
        """List the kinds of which there is a plugin."""
        return sorted({*self._installed, *(kind for kind, _ in self._added)})

    def plugins(self, kind: str) -> list[Plugin]:
        """List one kind by name, importing nothing. Plugins that clash are all listed."""
        added = [
            Plugin(kind, name, repr(plugin), "this program", "", "")
            for (added_kind, name), plugin in self._added.items()
            if added_kind == kind
        ]
        installed = [
            plugin
            for plugin in self._installed.get(kind, ())
            if (kind, plugin.name) not in self._added
        ]
        return sorted(added + installed, key=lambda plugin: (plugin.name, plugin.distribution))

    def find(self, kind: str, name: str) -> Plugin:
        """Return the one plugin of this name, or raise PluginError."""
        plugins = self.plugins(kind)
        matches = [plugin for plugin in plugins if plugin.name == name]
        if len(matches) == 1:
            return matches[0]
        # Words that name no file are more likely a command, such as 'python agent.py'.
        is_command = " " in name and not Path(name).is_file() and Path(name).name not in self._files
        if not matches and name.endswith(".py") and not is_command:
            return self._file_plugin(kind, name)
        if matches:
            sources = " and ".join(f"{each.distribution} {each.version}" for each in matches)
            removals = " or ".join(map(_removal, matches))
            raise PluginError(
                f"The {singular(kind)} {name!r} comes from both {sources}. Remove one: {removals}."
            )
        from benchproof._plugins.installing import how_to_install, provider

        if package := provider(kind, name):
            raise MissingPackage(
                f"The {singular(kind)} {name!r} comes with {package}, which is not installed. "
                + how_to_install(package)
            )
        names = sorted({plugin.name for plugin in plugins})
        close = difflib.get_close_matches(name.lower(), names, n=1)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        if kind == "adapters" and re.search(r"[\s./]", name):
            guess = " A command, file or model goes after an adapter's name, as NAME:ARGUMENT."
        raise PluginError(
            f"No {singular(kind)} is named {name!r}.{guess} "
            f"Installed: {', '.join(names) or 'none'}."
        )

    def _file_plugin(self, kind: str, spelled: str) -> Plugin:
        name = Path(spelled).name
        # A bare name may be that of a file which was added by its path.
        if self._takes_files and (spelled != name or name not in self._files):
            self.add_file(spelled)
        if name not in self._files:
            raise PluginError(f"No {singular(kind)} is named {spelled!r}: no file is run here.")
        file = self._files[name]
        return Plugin(kind, name, file.module_name, str(file.path), file.digest, "", is_file=True)

    def load(self, kind: str, name: str, expect: type = object) -> Any:
        """Import one plugin, which must be a concrete subclass or an instance of `expect`."""
        plugin = self.find(kind, name)
        if (kind, name) in self._added:
            loaded = self._added[kind, name]
        elif plugin.is_file:
            loaded = _run_file(plugin, self._files[plugin.name], expect)
            self._files_used.add(plugin.name)
        else:
            loaded = _import(plugin)
            self._used.setdefault(plugin.distribution, set()).add(_package_of(plugin))
        if not isinstance(loaded, expect):
            if not (isinstance(loaded, type) and issubclass(loaded, expect)):
                raise broken(plugin, f"does not derive from {expect.__name__}")
            if missing := getattr(loaded, "__abstractmethods__", None):
                raise broken(plugin, f"does not implement {', '.join(sorted(missing))}")
        return self._revision_of(plugin, loaded)

    def _revision_of(self, plugin: Plugin, newest: Any) -> Any:
        # Its own, as a subclass is another plugin with a past of its own.
        earlier = vars(newest).get("earlier") if isinstance(newest, type) else None
        revisions = (*earlier, newest) if isinstance(earlier, tuple) else (newest,)
        key, wanted = f"{plugin.kind}/{plugin.name}", self._revisions_wanted
        number = len(revisions) if wanted is None else wanted.get(key, 1)
        if not 1 <= number <= len(revisions):
            raise broken(plugin, f"lacks its revision {number}, which the run was made with")
        if number > 1:
            self._revisions_used[key] = number
        return revisions[number - 1]

    @cached_property
    def _installed(self) -> dict[str, list[Plugin]]:
        found = defaultdict(list)
        seen = set()
        for distribution, entry_points in _providers():
            with _passing_over(distribution):
                metadata = distribution.metadata
                source = (metadata["Name"], metadata["Version"], metadata.get("Summary") or "")
                # Of two copies on sys.path, Python imports the first.
                for entry_point in () if source[0] in seen else entry_points:
                    kind = entry_point.group.removeprefix(_GROUP_PREFIX)
                    found[kind].append(Plugin(kind, entry_point.name, entry_point.value, *source))
                seen.add(source[0])
        return dict(found)


def _providers() -> Iterator[tuple[Any, list[EntryPoint]]]:
    for distribution in importlib_metadata.distributions():
        ours = []
        with _passing_over(distribution):
            ours = [
                each for each in distribution.entry_points if each.group.startswith(_GROUP_PREFIX)
            ]
        if ours:
            yield distribution, ours


@contextmanager
def _passing_over(distribution: object) -> Iterator[None]:
    """Keep one distribution's damaged metadata from hiding the others' plugins."""
    try:
        yield
    except Exception as error:
        damaged = getattr(distribution, "_path", distribution)
        _logger.warning("Cannot read %s (%s). Reinstall or remove it.", damaged, error)


def targets(registry: Registry, kind: str) -> dict[str, str]:
    """Say where each plugin's code is, without the cost of reading who supplies it."""
    entry_points = (each for _, provided in _providers() for each in provided)
    found = {each.name: each.value for each in entry_points if each.group == _GROUP_PREFIX + kind}
    return found | {name: "" for added_kind, name in registry._added if added_kind == kind}


def _import(plugin: Plugin) -> Any:
    from stevedore import ExtensionManager

    from benchproof._plugins.installing import catalogue, how_to_install

    group = _GROUP_PREFIX + plugin.kind

    class SinglePlugin(ExtensionManager[Any]):
        # stevedore's own listing is a disk cache that misses a quick reinstall.
        def list_entry_points(self) -> list[Any]:
            return [EntryPoint(plugin.name, plugin.target, group)]

    def reraise(manager: object, entry_point: object, error: BaseException) -> None:
        raise error

    try:
        return SinglePlugin(group, on_load_failure_callback=reraise)[plugin.name].plugin
    except ModuleNotFoundError as error:
        if (package := str(error.name).replace("_", "-")) in catalogue():
            remedy = how_to_install(package)
            raise MissingPackage(f"The {plugin} needs {package}. {remedy}") from error
        raise broken(plugin, f"needs the module {error.name!r}, which is missing") from error
    except (Exception, SystemExit) as error:
        raise crashed(plugin, "failed to import", error) from error


def _run_file(plugin: Plugin, file: "SourceFile", protocol: type) -> type:
    from benchproof._plugins.files import only_class

    try:
        module = file.module()
    except (Exception, SystemExit) as error:
        raise crashed(plugin, "failed to import", error) from error
    return only_class(module, protocol)


def _package_of(plugin: Plugin) -> str:
    return re.split("[.:]", plugin.target)[0]


def crashed(plugin: Plugin, verb: str, error: BaseException) -> PluginError:
    """Say what a plugin raised, and the last line of its own package that it came through."""
    package, place = _package_of(plugin), ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").partition(".")[0] == package:
            place = f" ({frame.f_code.co_filename}, line {line})"
    return broken(plugin, f"{verb}: {type(error).__name__}: {error}{place}")


def broken(plugin: Plugin, fault: str) -> PluginError:
    remedy = f" Fix, reinstall or upgrade {plugin.distribution}, or run {_removal(plugin)}."
    is_installed = plugin.version and not plugin.is_file
    return PluginError(f"The {plugin} {fault}.{remedy if is_installed else ''}")


def _removal(plugin: Plugin) -> str:
    from benchproof._plugins.installing import pip

    return f"'{pip('uninstall')} {plugin.distribution}'"


def singular(kind: str) -> str:
    return re.sub("ies$", "y", kind).removesuffix("s").replace("_", " ")


def for_one_run(registry: Registry | None) -> Registry:
    """Give a run its own registry, so that it pins only what it loads."""
    return registry.copy() if registry else Registry()


@contextmanager
def taking_files(registry: Registry) -> Iterator[Registry]:
    """Take a name that ends in .py for a path, while the user's own request is being read."""
    registry._takes_files = True
    try:
        yield registry
    finally:
        registry._takes_files = False


def hold_to(
    registry: Registry, revisions: Mapping[str, int] | None, files: Mapping[str, "SourceFile"]
) -> None:
    """Make a run's own registry load the revisions and the files that a stored run pinned."""
    registry._revisions_wanted = revisions
    registry._files = {**files, **registry._files}


def files_used(registry: Registry) -> "dict[str, SourceFile]":
    return {name: registry._files[name] for name in sorted(registry._files_used)}


def revisions_used(registry: Registry) -> dict[str, int]:
    return dict(sorted(registry._revisions_used.items()))


def versions_used(registry: Registry) -> tuple[dict[str, str], dict[str, str]]:
    """Return the versions of the core and the plugins loaded so far, and of what they require."""
    plugins: dict[str, str] = {}
    libraries: dict[str, str] = {}
    ours = {"benchproof-core", *registry._used}
    queue = sorted(ours)
    for name in queue:
        if name in plugins or name in libraries:
            continue
        try:
            distribution = importlib_metadata.distribution(name)
        except importlib_metadata.PackageNotFoundError:
            continue
        if name in ours or name.startswith("benchproof-"):
            plugins[name] = distribution.version
            required = [each for each in distribution.requires or () if "extra ==" not in each]
            queue += [re.split(r"[^\w.-]", each, maxsplit=1)[0] for each in required]
        else:
            libraries[name] = distribution.version
    return dict(sorted(plugins.items())), dict(sorted(libraries.items()))
