"""The prices file, and what is unknown without it."""

import re

import platformdirs
import pytest
from chat_fixtures import DELIVER, PEEK
from chat_server import MODEL, Say

import benchproof as bp
from benchproof_chat import Tokens
from benchproof_chat._prices import Price, price_of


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
