"""Listed prices, the prices file, and what is unknown without either."""

import random
import re
from datetime import UTC, datetime

import genai_prices
import platformdirs
import pytest
from chat_fixtures import DELIVER, PEEK
from chat_server import MODEL, Say, error
from genai_prices.data_snapshot import get_snapshot

import benchproof as bp
from benchproof_chat import Endpoint, Tokens
from benchproof_chat._listed_prices import listed_price
from benchproof_chat._prices import Price, price_of

CLAUDE = "claude-haiku-4-5-20251001"


def listed(model, url):
    return listed_price(model, Endpoint("UNSET", url), "https://api.openai.com/v1")


def test_a_listed_model_needs_no_file_and_its_price_is_pinned(run, server):
    server.plays(DELIVER)
    played = run(model=CLAUDE, max_cost=1)
    assert played.report.usage.cost == pytest.approx((100 * 1 + 10 * 5) / 1e6)
    pinned = played.manifest.adapter.provenance.pins["price"]
    assert pinned == {"input": 1, "output": 5, "cache_read": 0.1, "cache_write": 1.25}


def test_the_file_overrides_the_list(play, prices):
    prices.write_text(f'"{CLAUDE}" = {{ input = 100, output = 1000 }}')
    assert play(DELIVER, model=CLAUDE).usage.cost == 0.02


def test_a_resume_keeps_to_the_pinned_price_which_the_file_can_restore(
    run, server, registry, prices
):
    server.plays(error(401), DELIVER)
    with pytest.raises(bp.UsageError):
        run(model=CLAUDE, out="run")
    line = f'"{CLAUDE}" = {{ input = 1, output = 6, cache_read = 0.1, cache_write = 1.25 }}'
    prices.write_text(line)
    with pytest.raises(bp.UsageError, match=r"price\.output was 5\.0 and is now 6\.0"):
        bp.resume("run", registry=registry)
    prices.write_text(line.replace("= 6", "= 5"))
    assert bp.resume("run", registry=registry).report.usage.cost == pytest.approx(150e-6)


@pytest.mark.parametrize("model", ["gpt-oss-120b", "deepseek-chat", "gemma-3-27b-it", "o1x"])
@pytest.mark.parametrize("url", ["http://localhost:8000/v1", "https://gpu.example.org/v1"])
def test_an_open_model_on_an_unknown_server_has_no_listed_price(model, url):
    assert listed(model, url) is None


@pytest.mark.parametrize(
    ("provider_id", "url"),
    [
        ("openai", "https://api.openai.com/v1"),
        ("anthropic", "https://api.anthropic.com"),
        ("google", "https://generativelanguage.googleapis.com/v1beta/openai"),
        ("aws", "https://bedrock-runtime.us-east-1.amazonaws.com"),
    ],
)
def test_costs_agree_with_the_librarys_own_sums_in_every_tier(provider_id, url):
    chance, compared = random.Random(0), 0
    for model in get_snapshot().find_provider(None, provider_id, None).models:
        if not model.is_match(model.id) or not (price := listed(model.id, url)):
            continue
        for prompt in (1000, 200_000, 200_001, 272_000, 272_001):
            read, written = chance.randrange(500), chance.randrange(500)
            usage = genai_prices.Usage(
                input_tokens=prompt,
                output_tokens=70,
                cache_read_tokens=read,
                cache_write_tokens=written,
            )
            theirs = genai_prices.calc_price(usage, model.id, provider_id=provider_id).total_price
            ours = price.of(Tokens(input=prompt, output=70, cache_read=read, cache_write=written))
            assert ours == pytest.approx(float(theirs)), model.id
        compared += 1
    assert compared > 10


def test_a_price_that_varies_by_the_hour_is_taken_at_its_highest():
    def output_at(hour):
        moment, usage = (
            datetime.now(UTC).replace(hour=hour),
            genai_prices.Usage(output_tokens=10**6),
        )
        return genai_prices.calc_price(
            usage, "deepseek-chat", provider_id="deepseek", genai_request_timestamp=moment
        ).total_price

    hourly = {float(output_at(hour)) for hour in range(24)}
    assert listed("deepseek-chat", "https://api.deepseek.com").output == max(hourly) > min(hourly)


def test_another_provider_that_answers_to_a_claude_name_is_not_priced_as_anthropic():
    assert listed(CLAUDE, "https://api.deepseek.com/anthropic") is None


def test_the_file_can_give_tiers(prices):
    prices.write_text(
        "m = { input = 1, output = 0, tiers = [{ above = 9, input = 2, output = 0 }] }"
    )
    costs = [price_of("m").of(Tokens(input=count, output=0)) for count in (9, 10)]
    assert costs == [9e-6, 20e-6]


def test_without_a_price_the_cost_is_unknown(play):
    usage = play(DELIVER).usage
    assert (usage.input_tokens, usage.cost) == (100, None)


def test_one_reply_without_usage_makes_the_totals_unknown(play, prices):
    usage = play(Say(calls=PEEK.calls, tokens=None), DELIVER).usage
    assert (usage.input_tokens, usage.output_tokens, usage.cost) == (None, None, None)


def test_the_line_that_the_warning_gives_works(cli, registry, server, tmp_path, monkeypatch):
    monkeypatch.delenv("BENCHPROOF_PRICES")
    monkeypatch.setattr(platformdirs, "user_config_path", lambda _: tmp_path / "config")
    server.plays(DELIVER)
    arguments = ["run", "seven", "--adapter", "openai:maker/model-4.1", "--max-cost", 1]
    said = cli(*arguments, exits=2, registry=registry).stderr
    path = tmp_path / "config" / "prices.toml"
    assert str(path) in said
    path.parent.mkdir()
    path.write_text(re.search('"maker.*}', said)[0].replace("PRICE", "1"))
    cli(*arguments, "--out", "run", registry=registry)
    assert bp.load("run").report.usage.cost == pytest.approx(110e-6)


def test_cached_tokens_have_their_own_prices_or_count_as_input():
    tokens = Tokens(input=6_000_000, output=1_000_000, cache_read=2_000_000, cache_write=3_000_000)
    assert Price(input=4, output=20, cache_read=1, cache_write=5).of(tokens) == 4 + 20 + 2 + 15
    assert Price(input=4, output=20).of(tokens) == 24 + 20


def test_a_file_saved_on_windows_is_read(prices):
    prices.write_bytes(f'\ufeff["{MODEL}"]\r\ninput = 0\r\noutput = 0.5\r\n'.encode())
    assert price_of(MODEL) == Price(input=0, output=0.5)


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"m = { input = 1 }", "output: Field required"),
        (b"m = { input = -1, output = 1 }", "input: Input should be greater"),
        (b"m = { input = nan, output = true }", "input: .*output: "),
        (b"m = { input = 1, output = 1, cached = 1 }", "cached: unknown name"),
        (b"m = { input = $1, output = 1 }", "not valid TOML.*line 1"),
        (b"m-4.1 = { input = 1, output = 1 }", "with the quotes"),
        (b"input = 1", "not a table of prices"),
        ("m = {}".encode("utf-16"), "not UTF-8"),
        pytest.param(b"#" * (2**20 + 1), "limit of 1 MiB", id="large"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(prices, content, problem):
    prices.write_bytes(content)
    with pytest.raises(bp.UsageError, match=f"prices.toml.*{problem}"):
        price_of(MODEL)


def test_a_named_file_must_exist(prices):
    prices.unlink()
    with pytest.raises(bp.UsageError, match="No such file"):
        price_of(MODEL)
