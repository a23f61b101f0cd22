"""The streams of Chat Completions, in the dialects of compatible servers."""

import pytest
from chat_fixtures import DELIVER, PEEK, faults_of, replies_of
from chat_server import Raw, Say, error, events
from chat_wire import DONE

import benchproof as bp

PROSE = {"options": {"prose": True}}


def chunk(finish_reason=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish_reason}]}


def call(name=None, arguments=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


@pytest.mark.parametrize(
    "pieces",
    [
        [
            call("peek", "", index=0),
            call("no", "{", index=1),
            call(None, "{}", index=0),
            call(None, '"a": 1}', index=1),
        ],
        [call("peek", "{}", id="a"), call("no", '{"a"', id="b"), call(None, ": 1}")],
        [call("peek", "{}", id="a", index=0), call("no", '{"a": 1}', id="b", index=0)],
        [call("peek", "{}", id=""), call("no", '{"a": 1}', id="")],
        [call("peek", {}, index=0), call("no", {"a": 1}, index=1)],
        [
            call("pe", index=0),
            call("ek", "{}", index=0),
            call("no", '{"a"', index=1),
            call("no", ": 1}", index=1),
        ],
        [
            call("peek", index=0),
            call("no", "", id="a", index=1),
            call("", '{"a": 1}', id="b", index=1),
        ],
    ],
    ids=["interleaved", "no index", "one index", "no id", "objects", "names", "an id a chunk"],
)
def test_two_calls_in_pieces(play, pieces):
    first, second, _ = play(events(*pieces, chunk("stop"), DONE), DELIVER).trace.calls
    assert (first.name, first.arguments, second.name, second.arguments) == (
        "peek",
        {},
        "no",
        {"a": 1},
    )


def test_gemini_gets_its_thought_signatures_back(play, server):
    episode = play(Say(calls=PEEK.calls * 2), PEEK, DELIVER, model="gemini-3-pro-preview")
    assert (episode.score, len(episode.trace.calls)) == (1, 4)
    assert str(server.requests[2].body).count("thought_signature") == 2


def test_a_signature_may_follow_its_call(play, server):
    server.tolerated = {"extra_content"}
    signed = {"extra_content": {"google": {"thought_signature": "xyz"}}}
    play(events(call("peek", "{}", id="a"), chunk(tool_calls=[signed]), DONE), DELIVER)
    [returned] = server.requests[1].body["messages"][1]["tool_calls"]
    assert returned.items() >= signed.items()


@pytest.mark.parametrize("wrap", [events, Raw])
def test_geminis_filter_is_a_refusal(play, server, wrap):
    episode = play(wrap({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}))
    assert (episode.status, episode.failure.kind) == ("agent_failure", "refusal")
    assert len(server.requests) == 1


def test_gemini_is_told_of_its_malformed_call(play, server):
    episode = play(events(chunk("function_call_filter: MALFORMED_FUNCTION_CALL"), DONE), DELIVER)
    assert (episode.score, faults_of(episode)) == (1, [])
    assert "malformed" in server.requests[1].heard[-1]


def test_reasoning_in_pieces_goes_back_whole(play, server):
    server.tolerated = {"reasoning", "reasoning_details"}
    text, sealed = (
        {"type": "reasoning.text", "index": 0},
        {"type": "reasoning.encrypted", "data": "x"},
    )
    thought = [
        chunk(reasoning="Look ", reasoning_details=[text | {"text": "Look "}]),
        chunk(reasoning="first.", reasoning_details=[text | {"text": "first."}]),
        chunk(reasoning_details=[text | {"signature": "abc"}, sealed, sealed]),
    ]
    episode = play(events(*thought, call("peek", "{}"), chunk("tool_calls"), DONE), DELIVER)
    returned = server.requests[1].body["messages"][1]["reasoning_details"]
    assert returned == [text | {"text": "Look first.", "signature": "abc"}, sealed, sealed]
    assert replies_of(episode)[0]["reasoning"] == "Look first."


def test_a_model_that_thinks_and_says_nothing_has_had_its_turn(play, server):
    episode = play(events(chunk(reasoning_content="Done."), chunk("stop"), DONE), DELIVER)
    assert (episode.score, faults_of(episode)) == (1, [])
    assert "Nothing is delivered" in server.requests[1].heard[-1]


@pytest.mark.parametrize(
    "ending", [DONE, chunk("stop"), {"choices": [], "usage": {"total_tokens": 5}}]
)
def test_any_one_ending_is_enough(play, server, ending):
    assert play(events(chunk(content="7"), ending), settings=PROSE).score == 1
    assert len(server.requests) == 1


def test_a_server_that_never_ends_a_stream_is_asked_without(run, server, quick_retries):
    server.answer = lambda request: events(chunk(content="7")) if request.streams else Say("7")
    assert run(**PROSE, repeats=2).report.score.mean == 1
    assert [request.streams for request in server.requests] == [True] * 3 + [False] * 2


def test_cuts_do_not_end_streaming_from_a_server_that_can_do_it(play, server, quick_retries):
    assert play(PEEK, *[events(chunk(content="I"))] * 4, DELIVER).score == 1
    assert all(request.streams for request in server.requests)


def test_ollama_is_asked_without_a_stream_once_one_has_swallowed_an_error(play, server):
    begun = [
        each | {"system_fingerprint": "fp_ollama"} for each in (chunk(reasoning="Hm"), chunk())
    ]
    episode = play(PEEK, events(*begun), error(500, "error parsing tool call: raw='{'"), DELIVER)
    assert [request.streams for request in server.requests] == [True, True, False, False]
    assert [reply["stop"] for reply in replies_of(episode)] == ["end", "malformed_call", "end"]


@pytest.mark.parametrize(
    ("field", "refusal"),
    [
        ("stream_options", error(400, "Unrecognized request argument supplied: stream_options")),
        ("stream_options", Raw({"detail": [{"loc": ["body", "stream_options"]}]}, 422)),
        ("stream", error(400, "Your organization must be verified to stream this model.")),
        ("stream", error(500, "Cannot use tools with stream")),
    ],
)
def test_what_we_add_is_dropped_once_a_server_refuses_it(run, server, field, refusal):
    server.answer = lambda request: refusal if field in request.body else DELIVER
    assert run(repeats=2, adapter_options={"retries": 0}).report.score.mean == 1
    assert [field in request.body for request in server.requests] == [True, False, False]


def test_what_the_user_adds_is_never_dropped(play):
    with pytest.raises(bp.UsageError, match="without the option"):
        play(error(400, "Unknown parameter: stream_options"), extra_body={"stream_options": {}})


def test_a_reasoning_model_that_takes_no_tools_here_points_to_the_other_api(play, server):
    with pytest.raises(bp.UsageError, match="-o api=responses"):
        play(DELIVER, model="gpt-6-sol")
    assert len(server.take_refusals()) == 1


def test_what_a_server_has_once_taken_is_not_blamed_for_a_later_400(run, server):
    server.plays(DELIVER, error(400, "The byte stream is invalid."), DELIVER)
    assert run(repeats=3).report.statuses["infrastructure_error"] == 1
    assert [request.streams for request in server.requests] == [True] * 3
