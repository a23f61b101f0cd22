"""The list prices in the data that `genai-prices` ships. Nothing is fetched."""

import contextlib
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from benchproof_chat._endpoint import Endpoint
from benchproof_chat._prices import Price, Tier

if TYPE_CHECKING:
    from genai_prices.data_snapshot import DataSnapshot
    from genai_prices.types import ModelPrice, Provider

# Nobody else can host these, so an unknown server that offers one is a gateway to its maker.
_CLOSED_MODEL = re.compile(r"gpt-\d|chatgpt-|o\d(-|$)|gemini-|(\w+\.){0,2}claude-", re.IGNORECASE)
_RATES = ("input", "output", "cache_read", "cache_write")
_CHARGES_THAT_WE_CANNOT_COUNT = {"requests_kcount", "output_reasoning_mtok", "output_citation_mtok"}


def listed_price(model: str, endpoint: Endpoint, default_url: str) -> Price | None:
    """Find today's price at this server, or at the maker of a model that only it can serve."""
    is_closed = bool(_CLOSED_MODEL.match(model))
    if not is_closed and not endpoint.url.startswith("https:"):
        # The list takes a while to load, and a local model needs none of it.
        return None
    from genai_prices.data_snapshot import get_snapshot

    listed = get_snapshot()
    if provider := _provider_at(listed, str(endpoint)):
        candidates: list[Provider | None] = [provider]
    else:
        candidates = [_provider_at(listed, default_url), None] if is_closed else []
    for candidate in candidates:
        with contextlib.suppress(LookupError):
            _, found = listed.find_provider_model(model, candidate, None, None)
            # Some providers are cheaper at night. The dearest hour holds whenever the run goes on.
            hours = [datetime.now(UTC).replace(hour=hour) for hour in range(24)]
            prices = [_convert(found.get_prices(hour)) for hour in hours]
            return max(prices, key=lambda price: price.output if price else 0)
    return None


def _provider_at(listed: "DataSnapshot", url: str) -> "Provider | None":
    # The list knows Bedrock by only one of its two addresses.
    url = re.sub(r"bedrock-mantle\.(.+)\.api\.aws", r"bedrock-runtime.\1.amazonaws.com", url)
    try:
        return listed.find_provider(None, None, url)
    except LookupError:
        return None


def _convert(listed: "ModelPrice") -> Price | None:
    charges = {name: rate for name, rate in vars(listed).items() if rate is not None}
    if not charges:
        return Price(input=0, output=0)
    rates = {name: charges[f"{name}_mtok"] for name in _RATES if f"{name}_mtok" in charges}
    if charges.keys() & _CHARGES_THAT_WE_CANNOT_COUNT or not rates.keys() >= {"input", "output"}:
        return None

    def beyond(tokens: int) -> dict[str, float]:
        found = {}
        for name, rate in rates.items():
            reached = [tier.price for tier in getattr(rate, "tiers", ()) if tier.start <= tokens]
            found[name] = float(reached[-1] if reached else getattr(rate, "base", rate))
        return found

    starts = {tier.start for rate in rates.values() for tier in getattr(rate, "tiers", ())}
    tiers = tuple(Tier(above=start, **beyond(start)) for start in sorted(starts))
    return Price(**beyond(-1), tiers=tiers)
