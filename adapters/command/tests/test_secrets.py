"""No key is stored, whether it is written in the command or printed by the agent."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quiz_family import stored_text

from benchproof_command._excerpts import without_cut_secrets

SECRETS = {
    "AWS_BEARER_TOKEN_BEDROCK": "ABSK" + "QmVkcm9jazEy" * 11,
    "OPENAI_API_KEY_PROD": "sk-proj-" + "Zx81Lm0Tq7Vb" * 9,
    "SECRET_KEY_BASE": "9f3c1ab47d02" * 10,
    "GITHUB_PAT": "github_pat_" + "11AbCdE9fG2h" * 6,
    "SIGNING_PRIVATE_KEY": "\n".join(
        f"MIIEvQ{line}IBADANBgkq hkiG9w0BAQ{line}" for line in range(9)
    ),
}


def pieces_in(text):
    pieces = (secret[at : at + 12] for secret in SECRETS.values() for at in range(len(secret) - 11))
    return [piece for piece in pieces if piece in text]


@pytest.mark.parametrize("words", ["--api-key {}", "--api-key={}", "--api-key {} {{prompt}}"])
def test_a_key_in_the_command_is_refused_before_the_run(cli, words):
    spec = f"command:true {words.format('planted0123456789')}"
    refused = cli("run", "whatworked", "--adapter", spec, "--out", "run", exits=2)
    assert "from the environment" in refused.stderr
    assert "planted" not in refused.output
    assert not Path("run").exists()


@pytest.mark.parametrize("name", SECRETS)
@pytest.mark.parametrize("arguments", [[], ["{mcp_config}"]])
def test_a_crashing_agent_leaves_no_piece_of_a_secret(agent, quiz, monkeypatch, name, arguments):
    monkeypatch.setenv(name, SECRETS[name])
    # What is kept of stderr begins in the middle of one, and both streams end in another.
    code = f"""
        secret = os.environ[{name!r}]
        ending = f" {{secret}} {{secret[:40]}}"
        print(ending)
        sys.stderr.write(secret + " ".ljust(2950 - len(ending), ".") + ending)
        sys.exit(1)
    """
    [episode] = quiz(agent(code, *arguments)).report.episodes
    assert f"[{name}]" in episode.failure.message
    assert not pieces_in(stored_text("run"))


@given(st.data())
def test_no_excerpt_keeps_a_piece_of_a_secret(data):
    name = data.draw(st.sampled_from(sorted(SECRETS)))
    output = f"Some words, {SECRETS[name]} and more words."
    start, end = sorted(data.draw(st.integers(0, len(output))) for _ in range(2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(name, SECRETS[name])
        kept = without_cut_secrets(output[start:end])
    assert not pieces_in(kept.replace(SECRETS[name], ""))


@pytest.mark.parametrize("name", SECRETS)
def test_a_wrong_line_is_quoted_without_any_piece_of_a_secret(agent, quiz, monkeypatch, name):
    monkeypatch.setenv(name, SECRETS[name])
    code = f"send(type='call', tool='look', key=os.environ[{name!r}] * 200, end='here')"
    [episode] = quiz(agent(code)).report.episodes
    assert '{"type": "call", "tool": "look"' in episode.failure.message
    assert episode.failure.message.endswith('"end": "here"}')
    assert not pieces_in(stored_text("run"))
