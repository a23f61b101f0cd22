"""The family's options, which are also its flags."""

import operator
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from benchproof import Json, Record
from benchproof_sandbox import why_unavailable
from benchproof_whatworked._suites import LARGE, SUITES

_PAPERS_FITTERS = ("ridge-main", "ridge-pair")


class WhatWorkedOptions(Record):
    corpus: Path | None = Field(
        default=None, description="A folder of tables, instead of the shipped one."
    )
    suite: Literal["four", "paired", "added", "large"] | None = Field(
        default=None, description="One of the paper's three suites, or that of 11 to 13 options."
    )
    budget: int | None = Field(
        default=None,
        ge=0,
        validate_default=True,
        description="Masks that an agent may observe.  [default: the suite's; or else 8 for up "
        "to four options, 20 for more, and 4 for each option where some have more than two levels]",
    )
    costs: bool = Field(
        default=False,
        exclude_if=operator.not_,
        description="Price each mask by its compute, at one credit on average.",
    )
    assist: bool = Field(
        default=False,
        exclude_if=operator.not_,
        description="Let the agent consult a fitter while it measures.",
    )
    rules: bool = Field(default=False, description="Say which options are inert under which.")
    view: Literal["full", "opaque"] = Field(
        default="full", description="Whether to show the workflow."
    )
    fitters: tuple[str, ...] = Field(
        default=_PAPERS_FITTERS,
        description="Fitters that an agent may submit by name, or 'none'.  "
        f"[default: {','.join(_PAPERS_FITTERS)}; with --suite large or --assist, mixture too]",
    )
    calculator: Literal["auto", "sandboxed", "unsandboxed", "off"] = Field(
        default="auto",
        validate_default=True,
        description="How to run an agent's Python. auto: in a sandbox, or else not at all. "
        "unsandboxed lets it read and change your files.",
    )
    diagnostic: bool = Field(default=False, description="Ask for the rules before any measurement.")
    # What `refit` sets. These change how a trace is measured, and nothing of the play.
    refit: str | None = Field(default=None, repr=False)
    refit_rules: bool = Field(default=False, repr=False)
    project: bool = Field(default=False, repr=False)

    @model_validator(mode="before")
    @classmethod
    def _offer_a_fitter_that_takes_a_prior(cls, given: Json) -> Json:
        if isinstance(given, dict) and (given.get("suite") == LARGE or given.get("assist")):
            return {"fitters": ("mixture", *_PAPERS_FITTERS), **given}
        return given

    @model_validator(mode="after")
    def _check_assist(self) -> Self:
        if self.assist and not self.fitters:
            raise ValueError("--assist needs a fitter in --fitters")
        return self

    @field_validator("fitters")
    @classmethod
    def _split_at_commas(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        names = {name.strip() for part in given for name in part.split(",")}
        return tuple(sorted(names - {"", "none"}))

    @field_validator("budget")
    @classmethod
    def _default_to_the_suites(cls, budget: int | None, info: ValidationInfo) -> int | None:
        suite = info.data.get("suite")
        return SUITES[suite].budget if budget is None and suite in SUITES else budget

    @field_validator("calculator")
    @classmethod
    def _pin_what_this_machine_offers(cls, choice: str) -> str:
        if choice != "auto":
            return choice
        return "off" if why_unavailable() else "sandboxed"
