"""Conversations, system prompts and images: played, or refused before anything is spent."""

from pathlib import Path

import pytest
from quiz_family import failures

import benchproof as bp

TALKS = """
    def say(text): send(type="say", text=text); return read()
    assert read()["conversation"]
    heard = say("Which word?")
    assert sorted(heard) == ["seconds_left", "text", "type"] and heard["type"] == "heard"
    assert say(heard["text"])["text"] is None
    send(type="usage", cost=0.5)
    send(type="call", name="look")
"""


def exchanges(episode):
    return [(each.said, each.heard) for each in episode.trace.steps[0].exchanges]


def test_a_conversation_in_lines_ends_the_step_and_resumes(agent, quiz, quiz_registry):
    run = quiz(agent(TALKS), name="talk", options={"features": "conversation"})
    [episode] = run.episodes()
    assert exchanges(episode) == [("Which word?", "wordq0"), ("wordq0", None)]
    assert (episode.score, episode.usage.cost, episode.trace.calls) == (1, 0.5, ())
    assert failures(bp.resume("run", registry=quiz_registry)) == [("ok", None)]


def test_words_that_nobody_answers_are_the_final_answer(agent, quiz):
    spec = agent("assert not read()['conversation']; send(type='say', text='wordq0')")
    assert quiz(spec, options={"features": "conversation"}).report.score.mean == 1
    [episode] = quiz(agent("send(type='say', text='wordq0')"), out="plain").report.episodes
    assert "features=conversation" in episode.failure.message


@pytest.mark.parametrize(
    ("features", "system", "prompt"),
    [([], None, "Be brief.\n\nAsk"), (["system"], "Be brief.", "Ask")],
)
def test_the_system_prompt_comes_first_or_apart(agent, quiz, features, system, prompt):
    spec = agent("send(type='answer', answer=read())")
    [episode] = quiz(
        spec, name="talk", options={"features": ["conversation", *features]}
    ).episodes()
    assert episode.trace.answer.get("system") == system
    assert episode.trace.answer["prompt"].startswith(prompt)


def test_images_in_lines(agent, quiz):
    spec = agent("""
        images = read()["images"] + call("look")["images"]
        send(type="answer", answer=" ".join(f"{it['media_type']} {it['base64']}" for it in images))
    """)
    assert quiz(spec, name="see", options={"features": "images"}).report.score.mean == 1


def test_without_features_replies_and_stored_options_are_those_of_the_first_release(agent, quiz):
    run = quiz(agent("read(); send(type='answer', answer=list(call('look')))"))
    assert next(run.episodes()).trace.answer == ["type", "status", "data", "seconds_left"]
    assert "features" not in run.manifest.adapter.options


@pytest.mark.parametrize("tool", ["look", "send_message"])
def test_a_conversation_over_mcp_even_if_the_task_has_a_tool_of_that_name(coding_agent, quiz, tool):
    run = quiz(coding_agent("{mcp_config}", "talk"), name="talk", family={"tool": tool})
    [episode] = run.episodes()
    assert exchanges(episode) == [("Which word?", "wordq0"), ("wordq0", None)]
    assert (episode.score, episode.trace.calls) == (1, ())


def test_images_over_mcp(coding_agent, quiz):
    assert quiz(coding_agent("{mcp_config}", "see"), name="see").report.score.mean == 1


@pytest.mark.parametrize(("name", "feature"), [("talk", "conversation"), ("see", "images")])
@pytest.mark.parametrize("command", ["true", "true {prompt}"])
def test_what_an_agent_cannot_do_is_refused_before_the_run(quiz, command, name, feature):
    with pytest.raises(bp.UsageError, match=f"does not support {feature}"):
        quiz(f"command:{command}", name=name)
    assert not Path("run").exists()
