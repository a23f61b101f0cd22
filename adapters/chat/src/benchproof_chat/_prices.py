"""What tokens cost, and the file in which the user says so."""

import json
import os
from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import Field, RootModel

from benchproof import Record, UsageError, explain, read_toml
from benchproof_chat._conversation import Tokens

_VARIABLE = "BENCHPROOF_PRICES"
_Dollars = Annotated[float, Field(ge=0, strict=True)]


class _Rates(Record):
    """US dollars for a million tokens. Cached tokens with no price of their own count as input."""

    input: _Dollars
    output: _Dollars
    cache_read: _Dollars | None = None
    cache_write: _Dollars | None = None

    def _charge(self, tokens: Tokens) -> float:
        plain, total = tokens.input, tokens.output * self.output
        cached = ((tokens.cache_read, self.cache_read), (tokens.cache_write, self.cache_write))
        for count, price in cached:
            if count and price is not None:
                plain -= count
                total += count * price
        return (total + max(plain, 0) * self.input) / 1e6


class Tier(_Rates):
    above: int = Field(ge=0)
    """The rates hold for all of a request whose prompt has more tokens than this."""


class Price(_Rates):
    tiers: tuple[Tier, ...] = ()

    def of(self, tokens: Tokens) -> float:
        reached = [tier for tier in self.tiers if tokens.input > tier.above]
        rates: _Rates = max(reached, key=lambda tier: tier.above) if reached else self
        return rates._charge(tokens)


def price_of(model: str) -> Price | None:
    """Return the price in the user's file."""
    path = _path()
    if not os.environ.get(_VARIABLE) and not path.exists():
        return None
    return _read(path).get(model)


def how_to_add(model: str) -> str:
    name = json.dumps(model, ensure_ascii=False)
    return (
        f"Add this line to {_path()}, with US dollars for a million tokens (the last two are "
        f"optional): {name} = {{ input = PRICE, output = PRICE, "
        "cache_read = PRICE, cache_write = PRICE }"
    )


def _path() -> Path:
    if chosen := os.environ.get(_VARIABLE):
        return Path(chosen).expanduser()
    return platformdirs.user_config_path("benchproof") / "prices.toml"


def _read(path: Path) -> dict[str, Price]:
    tables = read_toml(path, RootModel[dict[str, object]]).root
    prices = {}
    for model, table in tables.items():
        if not isinstance(table, dict) or any(isinstance(each, dict) for each in table.values()):
            raise UsageError(
                f"{path}: {model!r} is not a table of prices. "
                """Give each model a line like "name-1.5" = { input = 2, output = 8 }, with the """
                "quotes, and above any [heading]."
            )
        try:
            prices[model] = Price.model_validate(table)
        except ValueError as error:
            raise UsageError(f"{path}, model {model!r}: {explain(error)}") from None
    return prices
