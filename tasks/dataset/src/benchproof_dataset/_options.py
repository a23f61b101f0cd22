"""The flags of `benchproof run dataset`."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from benchproof import Record

Matcher = Literal["exact", "contains", "number", "choice", "judge"]
Reading = Literal["letter", "index", "position", "text"]


class DatasetOptions(Record):
    corpus: Path = Field(description="The file of questions: CSV, JSON, JSON Lines, xlsx, Parquet.")
    sheet: str | None = Field(None, description="Which table, if the file has several.")

    input: str | None = Field(None, description="The column of questions.")
    target: str | None = Field(None, description="The column of right answers.")
    id: str | None = Field(None, description="The column of ids, or '' to number the rows.")
    choices: tuple[str, ...] = Field(
        (), description="The column with a list of choices, or each choice's column. '' for none."
    )
    image: tuple[str, ...] = Field((), description="A column of images. Repeatable. '' for none.")
    group: str | None = Field(
        None, description="The column by which rows that are not independent belong together."
    )
    label: tuple[str, ...] = Field((), description="A column to select by, with --where.")
    separator: str | None = Field(
        None, min_length=1, description="What separates the choices, answers or images in one cell."
    )
    target_as: Reading | None = Field(
        None,
        description="How a target names a choice: by letter, index from 0, position from 1, or "
        "its text. Without choices, 'text' keeps a target that looks like a list whole.",
    )

    template: str | None = Field(
        None, description="The prompt, with {input}, {choices} or any {COLUMN} to fill in."
    )
    system: str | None = Field(None, description="A system prompt.")

    match: Matcher | None = Field(
        None, description="What makes a reply right.  [default: by the file's answers]"
    )
    target_pattern: str | None = Field(
        None, description="A regular expression that cuts the answer out of each target."
    )
    reply_pattern: str | None = Field(
        None, description="A regular expression that cuts the answer out of each reply."
    )
    case_sensitive: bool = Field(False, description="Let 'exact' and 'contains' mind the case.")
    tolerance: float | None = Field(
        None, ge=0, description="By what share of the right number a reply may miss it."
    )
    rubric: str | None = Field(None, description="Further instructions for the judge.")
    judged: bool = Field(False, repr=False)

    @field_validator("target_pattern", "reply_pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except (re.error, RecursionError, OverflowError) as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return pattern
