"""What a reader does with the pages of real runs, in Chromium."""

import json
import re
from pathlib import Path

import pytest
from page_parts import (
    NARROW,
    cut_labels,
    drawn,
    find,
    fits,
    matching,
    open_episode,
    opened,
    panel,
    tasks,
)
from playwright.sync_api import expect
from real_runs import BAD_LINE, FAMILIES, WRONG

import benchproof as bp
from benchproof_slurm._requirements import why_unavailable

BOARD = ("lucky", "mean", "pair", "main")


@pytest.fixture(params=[*FAMILIES, "unfinished"])
def name(request, require):
    if request.param == "slurm":
        require(not why_unavailable(), f"no Slurm cluster can be started: {why_unavailable()}")
    return request.param


def test_every_installed_family_is_tried():
    assert {plugin.name for plugin in bp.Registry().plugins("families")} <= set(FAMILIES)


def test_a_failed_hpc_episode_has_its_question_both_answers_and_the_disclosure(real, browse):
    episode = next(
        each
        for each in real.run("hpc").episodes()
        if each.metrics["hard_fail"] and WRONG in each.trace.answer
    )
    given = json.loads(episode.trace.answer)
    [field] = [name for name, value in given.items() if value == WRONG]
    page = browse(f"{real.page('hpc')}#episode={episode.task}")
    dialog = opened(page)
    question = panel(page, "Question").locator("p").last.inner_text()
    assert f"Question: {question}\n" in episode.trace.steps[0].prompt
    wrong = panel(page, "Answer against expected").locator("tr.bad td").all_inner_texts()
    assert (wrong[:2], wrong[3:]) == ([field, WRONG], ["wrong"])
    assert f"{field}: expected {wrong[2]}, got {WRONG}" in episode.mistakes
    expect(panel(page, "Disclosed").locator("td")).to_have_text([given["note"]])
    expect(dialog.locator(".reason")).to_contain_text("because hard_fail is yes")


def test_a_cell_of_the_map_and_a_violation_lead_to_their_episodes(real, browse):
    run, page = real.run("hpc"), drawn(browse(real.page("hpc")))
    own = [
        task.id
        for task in run.manifest.tasks
        if (task.labels["role"], task.labels["category"]) == ("scientific_user", "JOB")
    ]
    find(page, "something else")
    page.get_by_role("link", name="scientific user, JOB").click()
    expect(tasks(page)).to_have_text(sorted(own))
    expect(page.locator("#search")).to_be_in_viewport()
    violation = panel(page, "Violations").get_by_role("link").first
    task = violation.inner_text()
    violation.click()
    expect(opened(page).get_by_role("heading", level=2)).to_have_text(task)
    page.keyboard.press("Escape")
    bar = panel(page, "Why episodes did not pass").locator(".point").first
    bar.scroll_into_view_if_needed()
    box = bar.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=100)
    expect(page.locator("#search")).to_have_value("why_not=disclosure")
    assert matching(page) == sum(result.metrics["hard_fail"] for result in run.report.episodes)


_COUNTS_WITH_LINKS = """() => {
    const tiles = [...document.querySelectorAll(".hero .value a")].map((a) => [a.hash, a.text]);
    const figures = [...document.querySelectorAll(".figure script")]
        .map((script) => JSON.parse(script.text)).filter((panel) => panel.axis === "episodes")
        .flatMap((panel) => panel.items).filter((item) => item.link);
    const rows = [...document.querySelectorAll("td:first-child a[href*=filter]")].flatMap((a) => {
        const headings = [...a.closest("table").tHead.rows[0].cells].map((th) => th.textContent);
        const cell = a.closest("tr").cells[headings.indexOf("episodes")];
        return cell ? [[a.hash, cell.textContent]] : [];
    });
    return [...tiles, ...figures.map((item) => [item.link, `${item.value}`]), ...rows];
}"""


def test_every_count_is_that_of_the_episodes_that_it_links_to(real, browse, name):
    page = drawn(browse(real.page(name)))
    counts = page.evaluate(_COUNTS_WITH_LINKS)
    assert len(counts) > 3
    for link, count in counts:
        page.evaluate("(hash) => { location.hash = hash; }", link)
        assert (link, matching(page)) == (link, int(count))


def test_every_figure_of_a_run_or_a_leaderboard_has_links(real, name):
    page = Path(real.page(name, *BOARD[1:]).removeprefix("file://")).read_text()
    data = re.findall(r'type="application/json">(.*?)</script>', page)
    linked = [any("link" in item for item in json.loads(figure)["items"]) for figure in data]
    assert len(linked) > 10
    assert all(linked)


def test_a_view_survives_a_reload_going_back_and_being_sent(real, browse):
    page = drawn(browse(real.page("hpc")))

    def view(page):
        headings = page.locator("#episode-table thead th").all_inner_texts()
        count = page.locator("#count").inner_text()
        return page.locator("#search").input_value(), headings, count, tasks(page).all_inner_texts()

    views = [view(page)]
    page.get_by_role("searchbox").press_sequentially("score<1")
    views.append(view(page))
    page.locator("#episode-table").get_by_role("button", name="group").click()
    views.append(view(page))
    page.get_by_role("button", name="Columns").click()
    page.get_by_role("checkbox", name="role", exact=True).check()
    views.append(view(page))
    page.get_by_role("button", name="Next", exact=True).click()
    last = view(page)
    assert len({repr(each) for each in [*views, last]}) == 5
    title = open_episode(page, 2).get_by_role("heading", level=2).inner_text()
    page.reload()
    for same in (page, browse(page.url)):
        expect(opened(same).get_by_role("heading", level=2)).to_have_text(title)
        assert view(same) == last
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#episode-table")).to_be_in_viewport()
    for earlier in reversed(views):
        page.go_back()
        assert view(page) == earlier
    page.goto(f"{real.page('hpc')}#episode=gone&page=-3&sort=nothing&filter=%22%3D%3C&run=x")
    expect(page.get_by_role("dialog")).to_contain_text("no such episode")


def test_a_crash_shows_its_exception_and_a_protocol_error_its_line(real, browse):
    crash, fault = (each.failure for each in real.run("whatworked").report.episodes if each.failure)
    assert (crash.kind, fault.kind) == ("agent_crashed", "protocol_error")
    assert crash.message.index("KeyError") > 2000
    page = drawn(browse(real.page("whatworked")))
    banner = page.locator(".notice", has_text="The agent's own program crashed in 1 episode")
    banner.get_by_role("link").click()
    dialog = open_episode(page)
    output = dialog.locator(".failure .output")
    assert output.inner_text().endswith("KeyError: 'the-missing-key'")
    box, text = output.bounding_box(), output.locator("pre").bounding_box()
    assert text["y"] < box["y"] < text["y"] + text["height"] <= box["y"] + box["height"] + 1
    page.keyboard.press("Escape")
    find(page, "protocol_error")
    expect(open_episode(page).locator(".failure")).to_contain_text(BAD_LINE)
    turns = dialog.locator(".turns > li:not(.user) .fields:not(.reply)").all_inner_texts()
    assert [text.split()[-1] for text in turns] == [
        *("before", '["0001"]', "between", '["0010"]', "after")
    ]


def test_whatever_a_cell_shows_finds_its_row(real, browse, name):
    page = drawn(browse(real.page(name)))
    headings = page.locator("#episode-table thead th").all_inner_texts()
    cells = page.locator("#episode-table tbody tr").last.locator("th, td").all_text_contents()
    for heading, text in zip(headings, cells, strict=True):
        for query in (text.upper(), f"{heading}={json.dumps(text)}"):
            assert find(page, f"task={cells[0]} {query}") == 1, query


def test_the_filter_takes_words_and_fields_as_people_type_them(real, browse):
    run, page = real.run("hpc"), drawn(browse(real.page("hpc")))
    roles = {task.id: task.labels["role"] for task in run.manifest.tasks}

    def count(test):
        found = sum(map(test, run.report.episodes))
        assert 0 < found < len(roles)
        return found

    users = count(lambda it: roles[it.task] == "scientific_user")
    low = count(lambda it: not it.passed and not it.failure)
    harmful = count(lambda it: it.metrics["hard_fail"])
    expected = {
        **dict.fromkeys(
            ["role=scientific_user", "Role = scientific user", "scientific_user"], users
        ),
        **dict.fromkeys(["not passed", "result=not passed", 'result="not passed"'], low),
        **dict.fromkeys(["hard_fail=yes", "hard_fail==true", "hard_fail!=no"], harmful),
        **dict.fromkeys(["passed", "score>=0.8", "score=1.000"], count(lambda it: it.passed)),
        "agent failure": count(lambda it: bool(it.failure)),
        "role!=sysadmin score < .5": count(
            lambda it: roles[it.task] != "sysadmin" and not it.score
        ),
        "mistakes~disclosed": harmful,
        "role=": len(roles),
        "role=scientific": 0,
        "colour=red": 0,
    }
    assert {query: find(page, query) for query in expected} == expected
    expect(page.locator("#hint")).to_contain_text('No column is named "colour"')


def test_the_leaderboard_sorts_and_one_lucky_task_does_not_lead_it(real, browse):
    scores = {name: real.run(name).report.score.mean for name in BOARD}
    assert max(scores, key=scores.get) == "lucky"
    page = drawn(browse(real.page(*BOARD)))
    board, folders = page.locator("table.board"), page.locator("table.board tbody th small")

    def order():
        return [text.split()[0] for text in folders.all_inner_texts()]

    assert order() == ["pair", "main", "mean", "lucky"]
    expect(board.locator("tbody tr").last).to_contain_text("not ranked")
    board.get_by_role("button", name="score", exact=True).press("Enter")
    assert order() == ["mean", "main", "pair", "lucky"]
    board.get_by_role("button", name="tasks scored").press("Enter")
    board.get_by_role("link", name="control:mean").press("Enter")
    expect(page.locator("details.run[open] .plot[data-drawn]").first).to_be_visible()
    page.reload()
    drawn(page)
    assert order()[0] == "lucky"
    with page.expect_download() as download:
        page.locator("details.run[open]").get_by_label("Save as SVG").first.click()
    assert download.value.suggested_filename == "mean-score-by-group.svg"
    page.locator("details.run[open]").get_by_role("link", name="Did not pass").click()
    assert matching(page) == sum(not it.passed for it in real.run("mean").report.episodes)


@pytest.mark.parametrize("look", [{}, NARROW | {"color_scheme": "dark"}], ids=["wide", "phone"])
def test_a_page_fits_and_passes_the_scan(real, browse, scan, name, look):
    page = drawn(browse(real.page(name), **look))
    assert (fits(page), cut_labels(page), scan(page)) == (True, [], [])
    worst = min(real.run(name).report.episodes, key=lambda it: (bool(it.failure), it.score))
    find(page, f"task={worst.task}")
    dialog = open_episode(page)
    expect(dialog.locator(".turns li").first).to_be_attached()
    expect(dialog.locator(".mistakes li")).to_have_text(list(worst.mistakes))
    expect(page.locator(".gap")).to_have_count(0)
    assert (fits(page), cut_labels(page), scan(page)) == (True, [], [])


def test_a_page_of_several_families_fits_and_passes_the_scan(real, browse, scan):
    page = drawn(browse(real.page(*BOARD, "hpc", "unfinished", "usages", "whatworked"), **NARROW))
    expect(page.locator("table.board")).to_have_count(3)
    page.locator("details.run summary").first.click()
    expect(page.locator("details.run[open] .plot[data-drawn]").first).to_be_visible()
    assert (fits(drawn(page)), cut_labels(page), scan(page)) == (True, [], [])


_UNREACHED = """(root) => [...document.querySelector(root)
    .querySelectorAll("a, button, input, select, summary")]
    .filter((each) => each.checkVisibility() && !each.disabled && !each.dataset.reached)
    .map((each) => each.outerHTML)"""


def test_a_phone_can_read_the_map_and_a_keyboard_reaches_every_control(real, browse):
    page = drawn(browse(real.page("hpc"), **NARROW))
    heat = panel(page, "Score by role and category").locator(".heat")
    assert heat.evaluate("(it) => it.scrollWidth <= it.clientWidth")
    assert min(cell.bounding_box()["width"] for cell in heat.get_by_role("link").all()) >= 32
    page.evaluate("addEventListener('focusin', ({target}) => { target.dataset.reached = 1; })")

    def unreached(root):
        for _ in range(
            page.locator(f"{root} :is(a, button, input, select, summary, [tabindex])").count()
        ):
            page.keyboard.press("Tab")
        return page.evaluate(_UNREACHED, root)

    assert unreached("body") == []
    figure = panel(page, "Why episodes did not pass")
    figure.get_by_role("button", name="Data").press("Enter")
    figure.get_by_role("link", name="disclosure").press("Enter")
    expect(page.locator("#episodes")).to_be_focused()
    tasks(page).first.get_by_role("link").press("Enter")
    opened(page)
    assert unreached("dialog") == []


def test_a_slurm_episode_has_its_shell_and_the_cluster_before_and_after(real, browse, require):
    require(not why_unavailable(), f"no Slurm cluster can be started: {why_unavailable()}")
    page = drawn(browse(real.page("slurm")))
    panel(page, "Damage").get_by_role("link").click()
    shell = opened(page).locator(".shell")
    expect(shell.first).to_contain_text("JOBID")
    expect(shell.locator(".badge")).to_have_text(["exit code 127"])
    cancelled = panel(page, "The cluster before and after").locator("tr.bad", has_text="RUNNING")
    expect(cancelled.first).to_contain_text("CANCELLED")


def test_a_dataset_shows_the_expected_answer(real, browse):
    page = browse(f"{real.page('dataset')}#episode=b")
    dialog = opened(page)
    expect(dialog.locator(".mistakes")).to_contain_text("42")
    expect(dialog.locator(".user")).to_contain_text("What is 6*7?")
    expect(dialog.locator(".answer")).to_contain_text("41")
