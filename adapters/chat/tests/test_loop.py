"""The tool loop, its limits and its transcript."""

import time

import pytest
from chat_fixtures import DELIVER, PEEK
from chat_server import MODEL, RETURNED_MODEL, Say

import benchproof as bp
import benchproof_chat as chat


def test_the_transcript_has_one_shape(play, prices, api):
    episode = play(Say("Let me look.", PEEK.calls), DELIVER)
    user, assistant, tool, *rest = episode.trace.steps[0].messages
    assert user["role"] == "user"
    assert user["text"].startswith("Find it.")
    assert assistant.pop("seconds") >= 0
    parts = dict.fromkeys(
        ["cache_read", "cache_write", "reasoning"], 0 if api == "responses" else None
    )
    assert assistant == {
        "role": "assistant",
        "text": "Let me look.",
        "reasoning": "",
        "calls": [{"id": "call_0_0", "name": "peek", "arguments": "{}"}],
        "stop": "end",
        "model": RETURNED_MODEL,
        "tokens": {"input": 100, "output": 10, **parts},
        "cost": 0.02,
    }
    assert tool.pop("text").startswith('{"status": "ok", "data": 7, "seconds_left": ')
    assert tool == {"role": "tool", "id": "call_0_0", "name": "peek"}
    assert [message["role"] for message in rest] == ["assistant", "tool"]
    spent = bp.Usage(input_tokens=200, output_tokens=20, cost=0.04, models=(RETURNED_MODEL,))
    assert (episode.score, episode.usage) == (1, spent)


def test_parallel_calls_are_all_answered_and_mistakes_can_be_mended(play, server):
    calls = [("peek", {}), ("none.such", {}), ("submit", {"value": "many"}), ("submit", '{"val')]
    assert play(Say(calls=calls), DELIVER).score == 1
    results = server.requests[1].results
    assert [result["status"] for result in results] == ["ok", "error", "error", "error"]
    assert "peek, submit" in results[1]["data"]


def test_nothing_follows_a_delivery(play, server):
    episode = play(Say(calls=DELIVER.calls + PEEK.calls))
    assert [call.name for call in episode.trace.calls] == ["submit"]
    assert len(server.requests) == 1


def test_prose_gets_a_nudge(play, server):
    assert play(Say("It is 7."), DELIVER).score == 1
    assert "`submit`" in server.requests[1].heard[-1]


def test_nudges_are_bounded(play, server):
    assert play(Say("It is 7.")).failure.kind == "nothing_delivered"
    assert len(server.requests) == 3


def test_without_a_delivery_tool_the_final_text_is_the_answer(play):
    episode = play(PEEK, Say("7"), settings={"options": {"prose": True}})
    assert (episode.trace.answer, episode.score) == ("7", 1)


def test_a_model_judges_without_tools(play, provider, server):
    judged = {"options": {"judged": True}, "judges": [f"{provider}:{MODEL}"]}
    episode = play(DELIVER, Say("Yes."), settings=judged)
    assert episode.trace.verdicts[0].step.answer == "Yes."
    assert server.requests[1].body.keys().isdisjoint({"tools", "cache_control"})


def test_half_a_surrogate_pair_does_not_end_the_episode(play):
    assert play(Say("\ud83d", PEEK.calls), DELIVER).score == 1


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"max_turns": 3}, "turn_limit"),
        ({"max_step_tokens": 300}, "token_limit"),
        ({"max_step_cost": 0.05}, "cost_limit"),
    ],
)
def test_a_limit_is_the_agents_failure(play, server, prices, options, kind):
    episode = play(PEEK, **options)
    assert (episode.status, episode.failure.kind) == ("agent_failure", kind)
    assert len(server.requests) == 3


def test_a_limit_that_cannot_be_kept_stops_the_run(play):
    with pytest.raises(bp.UsageError, match="reports no usage"):
        play(Say("Hm.", tokens=None), max_step_tokens=300)
    with pytest.raises(bp.UsageError, match="needs the model's price"):
        play(DELIVER, max_step_cost=1)


def test_the_time_of_a_reply_that_stands_is_the_agents(run, server):
    server.answer = lambda _: time.sleep(0.2) or DELIVER
    [episode] = run(limits=bp.Limits(seconds=0.1)).episodes()
    assert (episode.failure.kind, episode.trace.calls) == ("time_limit", ())


@pytest.mark.parametrize(
    ("answer", "options", "kind"),
    [
        (Say("Well", stop="max_tokens", tokens=(100, 50)), {"max_tokens": 50}, "output_limit"),
        (Say(calls=DELIVER.calls, stop="max_tokens", tokens=(100, 4096)), {}, "output_limit"),
        (Say(stop="refusal"), {}, "refusal"),
    ],
)
def test_a_reply_that_ends_badly_is_the_agents_failure(play, server, answer, options, kind):
    episode = play(answer, **options)
    assert (episode.status, episode.failure.kind) == ("agent_failure", kind)
    assert (len(server.requests), episode.trace.calls) == (1, ())


def test_a_cut_reply_can_stand_but_only_as_a_final_answer(play):
    cut, options = (
        Say("7", stop="max_tokens", tokens=(9, 50)),
        {"max_tokens": 50, "keep_cut_reply": True},
    )
    episode = play(cut, settings={"options": {"prose": True}}, **options)
    assert (episode.status, episode.score) == ("ok", 1)
    assert play(cut, **options).failure.kind == "output_limit"


def test_a_small_limit_of_the_server_is_believed_once_it_repeats(play, server):
    episode = play(Say("Well", stop="max_tokens"), retries=2)
    assert (episode.failure.kind, episode.usage.output_tokens) == ("output_limit", 30)


@pytest.mark.parametrize(
    ("extra_body", "problem"),
    [("{top_k: 1}", "not valid JSON"), ("[]", "dictionary"), ('{"stream": true}', "'stream'")],
)
def test_a_wrong_extra_body_is_refused(play, extra_body, problem):
    with pytest.raises(bp.UsageError, match=problem):
        play(DELIVER, extra_body=extra_body)


class Parrot(chat.Conversation):
    said = ""

    async def ask(self):
        return chat.Completion(text="7" if self.said.startswith("Find it.") else "What?")

    def add_user(self, text):
        self.said = text

    def add_reply(self, completion):
        self.said = completion.text

    def add_results(self, results):
        self.said = results[-1].text


class ParrotAdapter(chat.ChatAdapter):
    variable_prefix = "PARROT"
    default_url = "http://127.0.0.1"

    def conversation(self, step):
        return Parrot()


def test_another_provider_needs_only_the_public_names(registry):
    registry.add("adapters", "parrot", ParrotAdapter)
    report = bp.run("seven", "parrot:grey", options={"prose": True}, registry=registry).report
    assert (report.score.mean, report.identity.model) == (1, "grey")
    assert report.usage == bp.Usage()
    assert "'grey' has no date" in report.manifest.notes[0]
