"""Putting together the tools of one episode."""

from collections.abc import Mapping

from benchproof import Brief, Environment, Fitter, Json, LiveEnvironment, Tool
from benchproof_sandbox import Sandbox
from benchproof_whatworked._assistant import Assistant
from benchproof_whatworked._calculator import Calculator
from benchproof_whatworked._fitting import Fitting
from benchproof_whatworked._laboratory import Laboratory
from benchproof_whatworked._masks import space_of
from benchproof_whatworked._options import WhatWorkedOptions
from benchproof_whatworked._play import SUBMIT
from benchproof_whatworked._submit_large import LargeSubmission
from benchproof_whatworked._submit_table import SUBMITTING, Submit, submit_table
from benchproof_whatworked._table import TruthTable
from benchproof_whatworked._terms import Terms


class _LargeEpisode(LiveEnvironment):
    submission: LargeSubmission

    async def finish(self) -> Json:
        return self.submission.computed or None


def open_episode(
    brief: Brief,
    table: TruthTable,
    terms: Terms,
    options: WhatWorkedOptions,
    fitters: Mapping[str, Fitter],
    sandbox: Sandbox,
    seed: int,
) -> Environment:
    laboratory = Laboratory(table, terms, diagnostic=options.diagnostic)
    # Without rules, as in the paper: using them is the agent's own work.
    fittings = {name: Fitting(it, space_of(table.shape), seed) for name, it in fitters.items()}
    calculator, aids = None, []
    if options.calculator != "off":
        confinement = None if options.calculator == "unsandboxed" else sandbox
        calculator = Calculator(laboratory.observed, table.shape, confinement)
        aids.append(calculator.tool())
    if options.assist:
        aids.append(Assistant(laboratory, fittings).tool())
    if terms.as_in_the_paper:
        submit = Tool(SUBMIT, SUBMITTING, Submit, submit_table(laboratory, fittings))
        tools = [*laboratory.tools(), submit, *aids]
        return Environment([brief], tools, off_limits=sandbox.hidden)
    submission = LargeSubmission(laboratory, fittings, calculator, shows_a_fit=terms.shows_a_fit)
    tools = [*laboratory.tools(), submission.tool(), *aids]
    episode = _LargeEpisode([brief], tools, off_limits=sandbox.hidden)
    episode.submission = submission
    return episode
