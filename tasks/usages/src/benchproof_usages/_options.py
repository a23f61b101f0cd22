"""The family's options, and the corpus that they name."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from benchproof import Record
from benchproof_usages._corpus import SHIPPED, Corpus

SUITES = {"basic": SHIPPED, "hard": SHIPPED / "hard"}


class UsagesOptions(Record):
    corpus: Path | None = Field(
        default=None,
        description="A UsageBench checkout, or a folder like one, in place of our cases.",
    )
    suite: Literal["basic", "hard"] = Field(
        default="basic",
        description="hard has macros, generated members, conditional compilation, and Java.",
        exclude_if=lambda suite: suite == "basic",
    )
    sources: Path | None = Field(
        default=None,
        description="A folder of git clones, to take a corpus's commits from without fetching.",
        exclude_if=lambda sources: sources is None,
    )
    include_unsupported: bool = Field(
        default=False, description="Also ask the cases marked unsupported."
    )
    query_timeout: float | None = Field(
        default=None,
        gt=0,
        le=86_400,
        description="Seconds for a server's reply, in place of its profile's.",
    )
    work_dir: Path | None = Field(
        default=None,
        description="Where analyzers that are built from source are kept between runs.",
    )

    @model_validator(mode="after")
    def _one_corpus(self) -> Self:
        if self.corpus and self.suite != "basic":
            raise ValueError("--suite chooses among our own cases, so it takes no --corpus")
        return self

    def open_corpus(self) -> Corpus:
        return Corpus(self.corpus or SUITES[self.suite], self.sources)
