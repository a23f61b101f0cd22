"""Conversations, roles, final states, images and retries on the page."""

import base64
import io
import shutil

import PIL.Image
import pytest
from page_parts import words
from playwright.sync_api import expect

import benchproof as bp
from benchproof_html._transcript import Teller


def png(colour):
    content = io.BytesIO()
    PIL.Image.new("RGB", (160, 90), colour).save(content, "PNG")
    return content.getvalue()


RED, BLUE = png("red"), png("blue")


@pytest.fixture
def run(registry, hostile):
    """Two episodes, of which one was played again."""

    class Visit(bp.LiveEnvironment):
        async def respond(self, words):
            return await self.ask("guest", words) if words == "Which room?" else None

        async def finish(self):
            return {"ledger": hostile}

    class Desk(bp.TaskFamily):
        default_profile = "desk"
        metrics = ("served", "praised")

        def tasks(self):
            needs = {"features": ("conversation", "images"), "roles": ("guest",)}
            return [bp.Task(id=name, group=name, digest=name, **needs) for name in "ab"]

        def open(self, task, seed):
            look = bp.Tool("look", "", bp.Record, lambda _: bp.Reply(images=(bp.Image.of(BLUE),)))
            return Visit([bp.Brief(text="Serve.", images=(bp.Image.of(RED),))], [look])

        def questions(self, task, trace):
            return {"manners": bp.Brief(text="Polite?")}

        def measure(self, task, trace):
            return {"served": True}

    outages = ["a"]

    class Clerk(bp.Adapter):
        task_features = ("conversation", "images")

        async def play(self, step):
            if step.task_id in outages:
                raise bp.InfrastructureError("outage", outages.pop())
            await step.call("look")
            await step.say("Which room?")
            await step.call("look")
            return "Goodbye."

    class Helper(bp.Adapter):
        async def play(self, step):
            step.spend(bp.Usage(input_tokens=10, output_tokens=1, cost=float(self.argument)))
            return hostile

    registry.add("families", "desk", Desk)
    registry.add("adapters", "clerk", Clerk)
    registry.add("adapters", "helper", Helper)
    profile = bp.ScoringProfile(name="desk", family="desk", weights={"served": 0.5, "praised": 0.5})
    helpers = {"roles": {"guest": "helper:1"}, "judges": ["helper:2"]}
    bp.run("desk", "clerk", profile=profile, out="run", registry=registry, **helpers)
    return bp.resume("run", registry=registry)


def test_the_summary_has_retries_helpers_and_unearned_weight(run, render):
    text = words(render(run))
    assert "Played again: 1 of 2 episodes, after outage (1)." in text
    assert "First attempts only: 0.250" in text
    assert "Cost of role guest $2.00 20 tokens in, 2 out Cost of judges $4.00" in text
    assert "weights praised, which no episode has" in text


def test_hashes_of_code_are_not_a_place(render):
    page = render(bp.run("whatworked", "direct_qa", tasks=["nile"]))
    place, hashes = words(page).partition("Where it ran")[2].split("Hashes")
    assert ("code of" in place, "code of benchproof-whatworked" in hashes) == (False, True)


def test_an_image_is_embedded_once_and_a_lost_one_says_so(run, render, blocks):
    page = render(run, run)
    assert [page.count(base64.b64encode(each).decode()) for each in (RED, BLUE)] == [1, 1]
    shutil.copy(f"run/images/{bp.digest(RED)}.png", f"run/images/{bp.digest(BLUE)}.png")
    first, _ = blocks(render(run), "transcripts")
    assert (first.count("<img"), first.count("has lost this image")) == (1, 2)


def test_images_past_the_limit_are_left_out(run, render, blocks, monkeypatch):
    monkeypatch.setenv("BENCHPROOF_HTML_MIB", "0.0001")
    page = render(run)
    assert 'data-block="image"' not in page
    assert "this page leaves out" in blocks(page, "transcripts")[0]


def test_what_the_adapter_logged_of_a_conversation_is_not_shown_twice():
    call = bp.Call(name="look", arguments={}, reply=bp.Reply(), seconds=1)
    said = [("Room?", "Five.", 0), ("Bye.", None, 1)]
    exchanges = [bp.Exchange(said=a, heard=b, after_calls=n, seconds=1) for a, b, n in said]
    logged = [("user", "Serve."), ("assistant", "Room?"), ("user", "Five.")]
    logged += [("assistant", "Looking."), ("tool", ""), ("assistant", "Bye.")]
    messages = [{"role": role, "text": text, "name": "look"} for role, text in logged]
    step = bp.StepTrace(calls=(call,), exchanges=exchanges, messages=messages)
    kinds = ["user", "assistant", "heard", "assistant", "call", "assistant", "heard"]
    assert [turn.kind for turn in Teller().turns(step)] == kinds


def test_an_episode_in_the_browser(run, render, browse, hostile):
    page = browse(render(run))
    page.locator("#episode-table tbody th").first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Played again, after outage.")
    expect(dialog.locator(".step")).to_have_text(
        ["Transcript", "Final state", "Role guest, question 1 of 1", "Judge helper:2 on manners"]
    )
    expect(dialog.locator(".turns").first.locator("b")).to_have_text(
        [
            *("Prompt", "Images in the brief", "look", "Agent", "Role guest", "look", "Agent"),
            *("The environment ended the conversation", "Final answer"),
        ]
    )
    expect(dialog.locator("img")).to_have_count(3)
    for image in dialog.locator("img").all():
        expect(image).to_have_js_property("naturalWidth", 160)
    expect(dialog.get_by_text(hostile)).to_have_count(4)
    assert page.evaluate("window.hacked") is None
