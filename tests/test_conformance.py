"""Every built-in plugin keeps its promises."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import benchproof
from benchproof_kit import checks
from benchproof_slurm._requirements import why_unavailable as why_no_slurm

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "adapters/chat/tests/support"))

from chat_fixtures import server  # noqa: E402, F401
from chat_server import MODEL, Say  # noqa: E402

REGISTRY = benchproof.Registry()
DISTRIBUTIONS = {each.distribution for kind in REGISTRY.kinds() for each in REGISTRY.plugins(kind)}
# These play only with an argument, as they do below, or for a client of `serve`.
NEED_AN_ARGUMENT = {"anthropic", "command", "control", "lsp", "mcp", "openai", "script", "serve"}
# Checked in adapters/command, with a stand-in for the agent.
NEED_AN_ARGUMENT.add("agent")
EXCUSES = ("it gives no intervals", "it mimics AOBench", "it says that it is not repeatable")
EXCUSES += ("its environments say that they are not repeatable",)
EXCUSES += ("it does not write text",)
# Its tasks are the rows of a table, which pandas reads.
HEAVY_BY_NATURE = "families-dataset-listing_is_light"


def unkept(found, excuses=EXCUSES):
    outcomes = [each.outcome() for each in found]
    return [
        f"{each.subject}: {each.name}: {each.detail}"
        for each in outcomes
        if each.outcome != "passed"
        and not (each.outcome == "skipped" and each.detail.startswith(excuses))
    ]


@pytest.mark.parametrize("distribution", sorted(DISTRIBUTIONS))
@pytest.mark.slow
def test_a_distribution(distribution, require):
    if distribution == "benchproof-slurm":
        require(not why_no_slurm(), f"no Slurm cluster can be started: {why_no_slurm()}")
    played_below = tuple(f"adapters-{name}-" for name in NEED_AN_ARGUMENT)
    Path("questions.csv").write_text("question,answer\nWhat is 6 * 7?,42\nWho wrote Emma?,Austen\n")
    options = {"corpus": "questions.csv"} if distribution == "benchproof-dataset" else {}
    found = checks(distribution, options=options, registry=REGISTRY)
    assert not unkept(
        each
        for each in found
        if str(each).endswith("-loads") or not str(each).startswith(played_below)
        if str(each) != HEAVY_BY_NATURE
    )


@pytest.mark.parametrize(
    ("spec", "family"),
    [
        ("control:gp-effect", None),
        ("script:script.jsonl", None),
        (f"command:{sys.executable} {ROOT}/examples/agent.py", "whatworked"),
        (f"mcp:{sys.executable} {ROOT}/examples/mcp_agent.py", "whatworked"),
        (f"openai:{MODEL}", None),
        (f"anthropic:{MODEL}", None),
        ("lsp:gopls", None),
    ],
    ids=lambda value: str(value).partition(":")[0],
)
@pytest.mark.slow
def test_an_adapter_with_its_argument(spec, family, server, require):  # noqa: F811
    require(spec != "lsp:gopls" or shutil.which("gopls"), "gopls is missing: source .ci/analyzers")
    server.answer = lambda request: Say("echo") if request.turn else Say(calls=[("listen", {})])
    Path("script.jsonl").write_text(json.dumps({"task_id": "*", "final_answer": "echo"}))
    assert not unkept(checks(spec, family=family, registry=REGISTRY))


def keywords(schema):
    yield from schema.items()
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in (*inner, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(each, dict):
            yield from keywords(each)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("whatworked", {"diagnostic": True}),
        ("whatworked", {"suite": "large", "diagnostic": True, "assist": True}),
        ("hpc", {}),
        ("slurm", {}),
        ("usages", {}),
    ],
)
def test_tools_have_schemas_that_every_server_takes(name, options):
    """llama.cpp refuses long repetitions, and Gemini numbers in an enum."""
    family_type = REGISTRY.load("families", name)
    family = family_type(family_type.Options(**options), REGISTRY)
    tools = [tool for task in family.tasks() for tool in family.open(task, 0).tools.values()]
    assert tools
    for arguments in {tool.arguments for tool in tools}:
        for keyword, value in keywords(arguments.model_json_schema()):
            assert keyword not in ("maxLength", "maxItems", "$ref"), arguments
            assert keyword != "enum" or all(isinstance(each, str) for each in value), arguments
