"""The instructions where options may have levels, and a table is too long to write."""

import json
import math
from collections.abc import Iterator

from benchproof_whatworked._assistant import FIT
from benchproof_whatworked._formula import GRAMMAR, MAX_CHARACTERS
from benchproof_whatworked._masks import Shape, is_binary, letters
from benchproof_whatworked._options import WhatWorkedOptions
from benchproof_whatworked._play import OBSERVE, SUBMIT
from benchproof_whatworked._prices import Prices
from benchproof_whatworked._terms import Terms


def instructions(
    shape: Shape, terms: Terms, revealed: dict[str, float], options: WhatWorkedOptions
) -> Iterator[str]:
    yield (
        f"A workflow has {len(shape)} options, {', '.join(letters(len(shape)))}. {_levels(shape)} "
        f"A mask sets them all, with a digit for each and A leftmost. Each of the "
        f"{math.prod(shape)} masks has a fixed utility from 0 to 1, and higher is better. Predict "
        "the utility of every mask."
    )
    yield (
        "You are graded on conditional effects. An effect is the difference in utility between two "
        "masks that differ in exactly one option, and every such pair counts once. Your score is "
        "max(0, 1 - mean |predicted effect - true effect| / mean |true effect|). So a flat table "
        "scores 0, and a constant offset costs nothing. Finding the best mask, and the same score "
        "with each option weighed equally, are recorded too. Prose is not graded."
    )
    yield (
        f"These two masks are free: {json.dumps(revealed)}. You have {terms.budget} credits. The "
        f"tool `{OBSERVE}` measures masks, all at once or a few at a time. {_price(terms.prices)} "
        "Asking again for a mask that you have seen is free, and unspent credits earn nothing."
    )
    if options.assist:
        yield (
            f"At any time the tool `{FIT}` fits a model to what you have observed, under any rules "
            "and formula that you give it, and returns effects and the runs to make next."
        )
    yield "\n".join([f"Finish by calling `{SUBMIT}` with one of:", *_routes(options)])
    yield (
        "Predictions are clipped to [0, 1]. Observed masks are graded at their true values, "
        "whatever you submit for them. Without an accepted submission you score 0."
    )


def _levels(shape: Shape) -> str:
    if is_binary(shape):
        return "Each has the levels 0 and 1."
    named = zip(letters(len(shape)), shape, strict=True)
    wider = ", ".join(f"{letter} has 0 to {count - 1}" for letter, count in named if count > 2)
    return f"Of their levels, {wider}" + (", and the rest have 0 and 1." if 2 in shape else ".")


def _price(prices: Prices) -> str:
    if not prices.factors:
        return "Each costs one credit."
    return (
        f"A mask costs {prices.base:g} credits times a factor for each of these options' levels, "
        f"rounded to a hundredth: {json.dumps(prices.factors)}. The average mask costs one credit."
    )


def _routes(options: WhatWorkedOptions) -> Iterator[str]:
    yield f"- `formula`, of at most {MAX_CHARACTERS:,} characters. {GRAMMAR}"
    if options.fitters:
        prior = (
            " With mixture you may add `rules`, each saying that one option has no effect at some "
            "level of another, and a rough `formula`. They are its prior: it learns from the "
            "observations how far to trust them, so they need not be exact."
        )
        yield (
            f"- `fitter`, to fit to your observations: {', '.join(options.fitters)}."
            + (prior if "mixture" in options.fitters else "")
        )
    if options.calculator != "off":
        yield (
            "- `code`: Python that defines `predict(mask)`, or sets `table` to a dict by mask. It "
            "runs as in the calculator, with `observations` defined."
        )
    yield "- `table`, with every mask."
