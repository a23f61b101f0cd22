"""What `openai:` sends over the Responses API, and when it chooses that API."""

import pytest
from chat_fixtures import DELIVER, PEEK, faults_of, replies_of
from chat_server import Say, error, events

import benchproof as bp
from benchproof_openai import _adapter

THOUGHTFUL = Say("Let me look.", PEEK.calls, reasoning="Look first.")
UNVERIFIED = "Your organization must be verified to generate reasoning summaries."


@pytest.fixture
def api():
    return "responses"


def ended(kind, *items, **fields):
    done = [{"type": "response.output_item.done", "item": item} for item in items]
    return events(*done, {"type": f"response.{kind}", "response": {"output": [], **fields}})


@pytest.mark.parametrize(
    ("url", "options", "chosen"),
    [
        ("", {}, "responses"),
        ("https://eu.api.openai.com/v1", {}, "responses"),
        ("https://mine.openai.azure.com/openai/v1", {}, "responses"),
        ("", {"extra_body": {"service_tier": "flex"}}, "responses"),
        ("", {"api": "chat"}, "chat"),
        ("http://localhost:8000/v1", {"api": "responses"}, "responses"),
        ("http://localhost:8000/v1", {}, "chat"),
        (
            "https://mine.openai.azure.com/openai/deployments/mine?api-version=2024-10-21",
            {},
            "chat",
        ),
        ("", {"send_seed": True}, "chat"),
        ("", {"extra_body": {"frequency_penalty": 1}}, "chat"),
    ],
)
def test_the_api_is_chosen_when_a_run_is_planned(registry, monkeypatch, url, options, chosen):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    planned = bp.plan("seven", "openai:gpt-5", adapter_options=options, registry=registry)
    assert planned.adapter.provenance.pins["api"] == chosen


def test_a_reasoning_model_plays_and_resumes_with_no_option(server, registry, monkeypatch):
    monkeypatch.setattr(_adapter, "_HOSTS_WITH_RESPONSES", ("127.0.0.1",))
    server.plays(THOUGHTFUL, error(401), DELIVER)
    with pytest.raises(bp.UsageError):
        bp.run("seven", "openai:gpt-6-sol", out="run", registry=registry)
    [episode] = bp.resume("run", registry=registry).episodes()
    assert (episode.score, replies_of(episode)[0]["reasoning"]) == (1, "Look first.")
    sent = server.requests[2].body
    kinds = [item.get("type") for item in sent["input"]]
    assert kinds == [None, "reasoning", "message", "function_call", "function_call_output"]
    assert (sent["store"], "previous_response_id" in sent) == (False, False)
    assert [tool["strict"] for tool in sent["tools"]] == [False, False]


def test_options_are_sent_under_its_names(play, server):
    play(DELIVER, max_tokens=64, reasoning_effort="low", temperature=0)
    expected = {"max_output_tokens": 64, "reasoning": {"effort": "low", "summary": "auto"}}
    assert server.requests[0].body.items() >= {**expected, "temperature": 0}.items()


@pytest.mark.parametrize(
    ("options", "problem"),
    [({"send_seed": True}, "api=chat"), ({"extra_body": {"input": []}}, "'input'")],
)
def test_what_it_cannot_send_is_refused(play, options, problem):
    with pytest.raises(bp.UsageError, match=problem):
        play(DELIVER, **options)


def test_a_model_that_does_not_reason_is_not_asked_to(play, server):
    assert play(DELIVER, model="gpt-4.1").score == 1
    assert len(server.requests) == 1


def test_an_account_that_may_not_see_summaries_plays_without(run, server, caplog):
    refusal = error(400, UNVERIFIED, param="reasoning.summary")
    server.answer = lambda request: refusal if "summary" in request.body["reasoning"] else DELIVER
    played = run(repeats=2, adapter_options={"reasoning_effort": "low", "retries": 0})
    assert [faults_of(episode) for episode in played.episodes()] == [["unsupported"], []]
    assert (played.report.score.mean, server.requests[-1].body["reasoning"]) == (
        1,
        {"effort": "low"},
    )
    assert "will lack the model's reasoning" in caplog.text


def test_a_rejected_effort_is_the_users_to_mend(play, server):
    refusal = error(400, "Unsupported value: 'max'.", param="reasoning.effort")
    with pytest.raises(bp.UsageError, match=r"reasoning\.effort"):
        play(refusal, reasoning_effort="max")
    assert len(server.requests) == 1


def test_reasoning_that_the_provider_would_have_to_look_up_stays_behind(play, server):
    refusal = error(400, "Encrypted content is not supported with this model.", param="include")
    assert play(refusal, THOUGHTFUL, DELIVER).score == 1
    _, said, call, _ = server.requests[2].body["input"]
    assert (said, "id" in call) == ({"role": "assistant", "content": "Let me look."}, False)


def test_reasoning_with_nothing_after_it_is_the_models_turn(play, server):
    episode = play(Say(reasoning="Done."), DELIVER)
    assert (episode.score, faults_of(episode), server.requests[1].turn) == (1, [], 0)


def test_items_and_their_phase_are_kept_though_the_last_event_omits_them(play, server):
    part = {"type": "output_text", "text": "Hm.", "annotations": []}
    said = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    said |= {"content": [part], "phase": "commentary"}
    play(ended("completed", said), DELIVER)
    assert server.requests[1].body["input"][1] == said


def test_cached_and_reasoning_tokens_are_recorded(play):
    usage = {
        "input_tokens": 100,
        "output_tokens": 10,
        "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 35},
        "output_tokens_details": {"reasoning_tokens": 8},
    }
    call = {"type": "function_call", "call_id": "a", "name": "submit", "arguments": '{"value": 7}'}
    [reply] = replies_of(play(ended("completed", call, usage=usage)))
    assert list(reply["tokens"].values()) == [100, 10, 60, 35, 8]


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (ended("completed", {"type": "message", "content": [{"refusal": "No."}]}), "refusal"),
        (ended("failed", error={"code": "bio_policy", "message": "No."}), "refusal"),
        (events({"type": "error", "code": "context_length_exceeded"}), "context_overflow"),
    ],
)
def test_a_failure_inside_a_stream_may_be_the_agents(play, answer, kind):
    episode = play(answer)
    assert (episode.status, episode.failure.kind) == ("agent_failure", kind)


def test_a_server_without_this_api_points_to_the_other(play):
    with pytest.raises(bp.UsageError, match="-o api=chat"):
        play(error(404, "Not found"))
