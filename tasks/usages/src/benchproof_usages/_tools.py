"""The tools of an episode: three that read the workspace, and one that takes the answer."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import islice
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from benchproof import Json, Record, Reply, Tool, UsageError
from benchproof_usages._exchange import MAX_LOCATIONS, SUBMIT, Answer, Location, at_most
from benchproof_usages._judging import judge
from benchproof_usages._questions import Question, Subject
from benchproof_usages._workspace import Workspace, plain_path

_PAGE = 200
_LINES = 400
_LONGEST_LINE = 1000
_AROUND_A_MATCH = 120

# Some servers do not follow a reference in a schema.
_LocationInPlace = Annotated[Location, WithJsonSchema(Location.model_json_schema())]


class ListFiles(Record):
    path: str = Field(default=".", description="A folder of the workspace.")
    offset: int = Field(default=0, ge=0, le=10**9, description="How many results to skip.")


class ReadFile(Record):
    path: str
    first_line: int = Field(default=1, ge=1)
    lines: int = Field(default=_LINES, ge=1, le=_LINES)


class Search(ListFiles):
    path: str = Field(default=".", description="A file or folder of the workspace.")
    text: str = at_most(1000, min_length=1, description="Literal, and case-sensitive.")
    whole_word: bool = True


class Submit(Record):
    locations: tuple[_LocationInPlace, ...] = at_most(
        MAX_LOCATIONS, description=f"At most {MAX_LOCATIONS:,}."
    )


def reading_tools(workspace: Workspace) -> list[Tool]:
    reader = _Reader(workspace)
    return [
        Tool("list_files", "List the files below a folder.", ListFiles, _tool(reader.list_files)),
        Tool("read_file", "Read numbered lines of a file.", ReadFile, _tool(reader.read_file)),
        Tool("search", "Find text, with each match's location.", Search, _tool(reader.search)),
    ]


def _tool(read: Callable[[Any], Json]) -> Callable[[Any], Awaitable[Reply]]:
    async def handle(arguments: Any) -> Reply:
        try:
            return Reply(data=await asyncio.to_thread(read, arguments))
        except UsageError as error:
            return Reply(status="error", data=str(error))

    return handle


class _Reader:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def list_files(self, arguments: ListFiles) -> Json:
        return _page("files", iter(self._below(arguments.path)), arguments.offset)

    def read_file(self, arguments: ReadFile) -> Json:
        lines = self._workspace.lines(arguments.path)
        first = arguments.first_line
        shown = [
            f"{number}\t{line[:_LONGEST_LINE]}{' [cut]' if len(line) > _LONGEST_LINE else ''}"
            for number, line in enumerate(lines[first - 1 : first - 1 + arguments.lines], first)
        ]
        return {"text": "\n".join(shown), "total_lines": len(lines)}

    def search(self, arguments: Search) -> Json:
        return _page("matches", self._matches(arguments), arguments.offset)

    def _matches(self, arguments: Search) -> Iterator[Json]:
        literal = re.escape(arguments.text)
        pattern = re.compile(rf"(?<!\w){literal}(?!\w)" if arguments.whole_word else literal)
        for path in self._below(arguments.path):
            try:
                lines = self._workspace.lines(path)
            except UsageError:
                continue  # Too large to be source code.
            for number, line in enumerate(lines, start=1):
                for found in pattern.finditer(line) if arguments.text in line else ():
                    start, end = found.span()
                    yield {
                        "path": path,
                        "line": number,
                        "column": start + 1,
                        "end_column": end + 1,
                        "text": line[max(0, start - _AROUND_A_MATCH) : end + _AROUND_A_MATCH],
                    }

    def _below(self, path: str) -> list[str]:
        top = self._workspace.locate(path).relative_to(self._workspace.root).as_posix()
        files = self._workspace.files
        if found := [each for each in files if top in (".", each) or each.startswith(f"{top}/")]:
            return found
        raise UsageError(f"There is no file in {path!r}.")


def _page(name: str, items: Iterator[Json], offset: int) -> Json:
    page = list(islice(items, offset, offset + _PAGE + 1))
    return {name: page[:_PAGE]} | ({"next_offset": offset + _PAGE} if len(page) > _PAGE else {})


def agent_submit(workspace: Workspace) -> Tool:
    """An agent gives locations only: calling a query unsupported would take it out of the rates."""

    def submit(arguments: Submit) -> Reply:
        for path in dict.fromkeys(location.path for location in arguments.locations):
            try:
                workspace.lines(path)
            except UsageError as error:
                return Reply(status="error", data=str(error))
            if path != plain_path(path):
                return Reply(status="error", data=f"Write {path!r} as {plain_path(path)!r}.")
        return Reply(data="Accepted.")

    return Tool(SUBMIT, "Give your answer, which ends the task.", Submit, submit)


def analyzer_submit(subject: Subject, questions: Sequence[Question]) -> Tool:
    """A case goes on after a query's error, and only its verdict says whether the error counts.

    If it does, the last answer is kept but `denied`, with the error for the adapter to raise.
    """
    answers: list[Answer] = []

    def submit(answer: Answer) -> Reply:
        answers.append(answer)
        errors = [each for each in answers if each.status == "error"]
        if errors and len(answers) == len(questions):
            verdict = judge(subject, list(zip(questions, answers, strict=True)))
            if verdict.status == "error":
                return Reply(status="denied", data=next(iter(errors[0].diagnostics), "error"))
        return Reply(data="Accepted.")

    return Tool(SUBMIT, "Give the analyzer's answer.", Answer, submit)
