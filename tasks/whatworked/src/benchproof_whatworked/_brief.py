"""What an agent is told."""

import json
from collections.abc import Iterator, Sequence

from benchproof import Brief, Json, Limits, Rule
from benchproof_whatworked import _large_brief
from benchproof_whatworked._diagnostic import REPORT_RULES
from benchproof_whatworked._masks import anchors, letters
from benchproof_whatworked._options import WhatWorkedOptions
from benchproof_whatworked._play import OBSERVE, SUBMIT
from benchproof_whatworked._prices import CREDIT
from benchproof_whatworked._table import Card, OptionCard, TruthTable
from benchproof_whatworked._terms import Terms

_SECONDS = 1800
_CALLS_BEYOND_BUDGET = 200


def write_brief(table: TruthTable, terms: Terms, options: WhatWorkedOptions) -> Brief:
    card = table.workflow if options.view == "full" else None
    rules = (table.rules or ()) if options.rules else None
    revealed = {mask: table.truth[mask] for mask in anchors(table.shape)}
    data: dict[str, Json] = {
        "options": list(letters(table.options)),
        "budget": terms.budget,
        "observations": revealed,
        "fitters": list(options.fitters),
        "diagnostic": options.diagnostic,
        "rules": None if rules is None else [rule.model_dump() for rule in rules],
        "workflow": card and {"family": table.family, **card.model_dump(mode="json")},
    }
    if terms.as_in_the_paper:
        paragraphs = list(_instructions(table.options, terms.budget, revealed, options.fitters))
    else:
        paragraphs = list(_large_brief.instructions(table.shape, terms, revealed, options))
        data |= {"levels": list(table.shape), "prices": terms.prices.model_dump(mode="json")}
    if options.diagnostic:
        state = "off, or while it is on" if terms.as_in_the_paper else "at some level"
        paragraphs.append(
            f"Before you measure anything, call `{REPORT_RULES}` with every rule of the form: one "
            f"option has no effect at all while another is {state}."
        )
    if rules is not None:
        paragraphs.append(_rules(rules))
    if card is not None:
        paragraphs += _workflow(table.family, card, terms)
    most_purchases = terms.budget * CREDIT // terms.prices.lowest
    return Brief(
        text="\n\n".join(paragraphs),
        data=data,
        deliver_with=SUBMIT,
        limits=Limits(seconds=_SECONDS, calls=most_purchases + _CALLS_BEYOND_BUDGET),
    )


def _instructions(
    options: int, budget: int, revealed: dict[str, float], fitters: Sequence[str]
) -> Iterator[str]:
    yield (
        f"A workflow has {options} options, {', '.join(letters(options))}, each off (0) or on (1). "
        f"A mask sets them all, with A leftmost. Each of the {2**options} masks has a fixed "
        "utility from 0 to 1, and higher is better. Predict the utility of every mask."
    )
    yield (
        "You are graded mainly on conditional effects: for each option, and each setting of the "
        "other options, the change in utility when that option is switched on. Finding the best "
        "mask is recorded too. Prose is not graded."
    )
    yield (
        f"These two masks are free: {json.dumps(revealed)}. You have {budget} credits. The tool "
        f"`{OBSERVE}` measures masks at one credit each, all at once or a few at a time. Asking "
        "again for a mask that you have seen is free, and unspent credits earn nothing."
    )
    by_name = f", or with the name of a fitter to fit to your observations ({', '.join(fitters)})"
    yield (
        f"Finish by calling `{SUBMIT}` with a table of all {2**options} masks"
        f"{by_name if fitters else ''}. Observed masks are graded at their true values, whatever "
        "you submit for them. Without an accepted submission you score 0."
    )


def _rules(rules: Sequence[Rule]) -> str:
    if not rules:
        return "No option is known to be without effect in any setting."
    lines = [f"- {rule.inert} has no effect while {rule.when} is {rule.equals}." for rule in rules]
    return "\n".join(["These rules hold exactly:", *lines])


def _workflow(family: str, card: Card, terms: Terms) -> Iterator[str]:
    yield f"The workflow is {family}, on the source {card.source}. Utility: {card.utility}"
    yield "\n".join(
        f"- {letter} ({option.name}). {_levels(option, terms)}"
        for letter, option in zip(letters(len(card.options)), card.options, strict=True)
    )
    if card.settings:
        yield f"Settings: {json.dumps(card.settings)}"
    if card.summary:
        yield f"The data: {json.dumps(card.summary)}"
    if card.code:
        yield (
            "This is its code. An option that has no letter above is always off.\n\n"
            f"```python\n{card.code.rstrip()}\n```"
        )


def _levels(option: OptionCard, terms: Terms) -> str:
    if terms.as_in_the_paper:
        return f"Off: {option.off}. On: {option.on}."
    meanings = enumerate([option.off, option.on, *option.further])
    return " ".join(f"{level}: {meaning}." for level, meaning in meanings)
