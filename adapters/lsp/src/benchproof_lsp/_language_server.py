"""The conversation with a language server."""

import asyncio
import os
from contextlib import suppress
from pathlib import PurePosixPath

from benchproof import InfrastructureError, Json, Step
from benchproof_lsp._client import Client, Site, malformed
from benchproof_lsp._locations import read_locations
from benchproof_lsp._profile import expanded, merged
from benchproof_lsp._readiness import Readiness
from benchproof_lsp._rpc import Connection, ErrorReply
from benchproof_usages import Answer, Location, Query

_FEATURES = {
    "references": "references",
    "declaration": "declaration",
    "definition": "definition",
    "type_definition": "typeDefinition",
}
_NEVER_OPENED = frozenset({".bloop", ".bsp", ".metals", "bin", "node_modules", "obj", "target"})
_CONTENT_MODIFIED = -32801
_SECONDS_BEFORE_RETRIES = (0.05, 0.1)
_SECONDS_TO_SHUT_DOWN = 2
_CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "workspace": {"configuration": True, "workspaceFolders": True},
    "textDocument": {
        "references": {"dynamicRegistration": False},
        "definition": {"dynamicRegistration": False, "linkSupport": True},
        "typeDefinition": {"dynamicRegistration": False, "linkSupport": True},
    },
}


def _source_files(site: Site) -> list[str]:
    return [
        path
        for path in site.workspace.files
        if path.endswith(site.profile.file_extensions)
        and _NEVER_OPENED.isdisjoint(PurePosixPath(path).parts[:-1])
    ]


class LanguageServer(Client):
    connection_type = Connection
    runner = "lsp"

    def __init__(self, connection: Connection, site: Site) -> None:
        super().__init__(connection, site)
        connection.handle = self._handle
        self._readiness = Readiness(self)
        self._encoding = "utf-16"
        root = site.workspace.root
        self._folder = {"uri": root.as_uri(), "name": root.name}

    async def initialise(self) -> Json:
        profile = self.profile
        progress = {"window": {"workDoneProgress": True}} if self._readiness.wants_progress else {}
        params = {
            "processId": os.getpid(),
            "rootPath": str(self.site.workspace.root),
            "rootUri": self._folder["uri"],
            "workspaceFolders": [self._folder],
            "initializationOptions": profile.initialization_options,
            "capabilities": merged(_CAPABILITIES | progress, profile.client_capabilities),
        }
        reply = await self.connection.request("initialize", params, self.start_seconds)
        try:
            offered = reply["capabilities"]
            for operation, feature in _FEATURES.items():
                provider = offered.get(f"{feature}Provider")
                if provider is True or isinstance(provider, dict):
                    self.operations.append(operation)
            self._encoding = offered.get("positionEncoding") or "utf-16"
            if self._encoding not in ("utf-8", "utf-16", "utf-32"):
                raise ValueError("an unknown positionEncoding")
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise malformed("initialize", reply, error) from error
        self.connection.notify("initialized", {})
        if profile.configuration is not None:
            settings = {"settings": profile.configuration}
            self.connection.notify("workspace/didChangeConfiguration", settings)
        places = self.site.places | {"workspaceUri": self._folder["uri"]}
        for notification in profile.post_initialize_notifications:
            self.connection.notify(notification.method, expanded(notification.params, places))
        return reply

    async def get_ready(self) -> None:
        await self._readiness.workspace_loaded()
        site = self.site
        for path in site.queried_files if site.profile.opens_only_queried else _source_files(site):
            language = site.profile.language_ids.get(PurePosixPath(path).suffix)
            document = {
                "uri": self._uri(path),
                "languageId": language or site.profile.languages[0],
                "version": 1,
                "text": site.workspace.text(path),
            }
            self.connection.notify("textDocument/didOpen", {"textDocument": document})
            await self._readiness.document_loaded(self._uri(path), path)
        await self._readiness.documents_opened()

    async def ask(self, query: Query, step: Step) -> Answer:
        operation: str = query.operation
        if operation == "profile_default":
            declares = self.profile.query_declaration and "declaration" in self.operations
            operation = "declaration" if declares else "definition"
        at, feature = query.at, _FEATURES[operation]
        if operation not in self.operations:
            return _unsupported(f"The server has no {feature}Provider.")
        if "://" in at.path or (operation == "references" and at.is_empty):
            return _unsupported("There is no token to ask at.")
        character = self.site.workspace.to_units(at.path, at.line, at.column or 1, self._encoding)
        params = {
            "textDocument": await self._identifier(at.path),
            "position": {"line": at.line - 1, "character": character},
        } | ({"context": {"includeDeclaration": False}} if operation == "references" else {})
        method = f"textDocument/{feature}"
        found = await self._readiness.steady(
            "references" if operation == "references" else "navigation",
            lambda: self._locations(method, params),
            step,
        )
        return Answer(locations=tuple(found))

    async def say_goodbye(self) -> None:
        # Its answers are in, so a server that fails at this point spoils nothing.
        with suppress(InfrastructureError):
            await self.connection.request("shutdown", None, _SECONDS_TO_SHUT_DOWN, cancel=False)
        self.connection.notify("exit")

    async def _locations(self, method: str, params: Json) -> list[Location]:
        reply = await self._request(method, params)
        try:
            return read_locations(reply, self.site.workspace, self._encoding)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise malformed(method, reply, error) from error

    async def _request(self, method: str, params: Json) -> Json:
        for seconds in _SECONDS_BEFORE_RETRIES:
            try:
                return await self.connection.request(method, params, self.site.query_seconds)
            except ErrorReply as error:
                if error.code != _CONTENT_MODIFIED:
                    raise
            await asyncio.sleep(seconds)
        return await self.connection.request(method, params, self.site.query_seconds)

    async def _identifier(self, path: str) -> dict[str, Json]:
        """Roslyn compiles a file once for each project, and must be told which is meant."""
        identifier = {"uri": self._uri(path)}
        if (method := self.profile.project_context_request) is None:
            return identifier
        reply = await self._request(method, {"_vs_textDocument": identifier})
        try:
            if not reply or not reply["_vs_projectContexts"]:
                return identifier
            context = reply["_vs_projectContexts"][reply.get("_vs_defaultIndex", 0)]
        except (AttributeError, LookupError, TypeError) as error:
            raise malformed(method, reply, error) from error
        return identifier | {"_vs_projectContext": context}

    def _uri(self, path: str) -> str:
        return (self.site.workspace.root / path).as_uri()

    def _handle(self, method: str, params: Json) -> Json:
        params = params if isinstance(params, dict) else {}
        self._readiness.hear(method, params)
        match method:
            case "workspace/configuration":
                return [self._setting(item.get("section")) for item in params.get("items") or ()]
            case "workspace/workspaceFolders":
                return [self._folder]
            case "workspace/applyEdit":
                return {"applied": False}
            case "window/showMessageRequest" if self.profile.accept_first_action_requests:
                return next(iter(params.get("actions") or ()), None)
            case "window/logMessage" | "window/showMessage":
                self.connection.tail.add(f"{params.get('message')}\n".encode(errors="replace"))
        return None

    def _setting(self, section: str | None) -> Json:
        value = self.profile.configuration
        if not section:
            return value
        if isinstance(value, dict) and section in value:
            return value[section]
        for key in section.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value


def _unsupported(reason: str) -> Answer:
    return Answer(status="unsupported", diagnostics=(f"unsupported: {reason}",))
