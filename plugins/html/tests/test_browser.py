"""Pages in Chromium. The `browse` fixture fails a test on any console message or request."""

import struct
from pathlib import Path
from xml.etree import ElementTree

from page_parts import NARROW, cut_labels, drawn, fits, open_episode, tasks
from playwright.sync_api import expect

import benchproof as bp
import benchproof_html as html


def unharmed(page):
    return page.evaluate("window.hacked") is None and not page.locator("img, .plot a").count()


def every_kind(text):
    named = {"title": text, "caption": text}
    where = {text: text}
    about = {"low": 0, "high": 3, "label": text, "series": text, "where": where}
    points = [html.Point(x=n, y=n, **about) for n in (1, 2)]
    cells = [html.Cell(row=text, column=c, value=v) for c, v in [("a", -1), ("b", 2), ("c", None)]]
    estimate = html.Interval(label=text, value=1, low=0, high=2, spread=(-1, 3), series=text)
    bars = [html.Bar(label=text, value=0.5, series=series) for series in (text, "other")]
    yield html.Text(**named, paragraphs=[text])
    yield html.Facts(**named, facts={text: text})
    yield html.Table(**named, header=[text, "n"], rows=[(text, 10), ("b", None), ("a", 9.5)])
    yield html.Source(**named, text=text, spans=[html.Span(line=1, end_column=9, label=text)])
    yield html.Bars(**named, bars=bars, axis=text)
    yield html.Intervals(**named, intervals=[estimate], axis=text)
    yield html.Scatter(**named, points=points, x_axis=text, y_axis=text, diagonal=True)
    yield html.Lines(**named, points=points, x_axis=text, y_axis=text, band=True, log_x=True)
    yield html.HeatMap(**named, cells=cells, axis=text, row_axis=text, column_axis=text)


def test_a_study_with_markup_for_a_factors_name(browse, cli, scan):
    name = "<script>window.hacked=1</script>"
    rows = [f"{a},{b},{n + 5 * (a == b)}" for n, (a, b) in enumerate(["pp", "pq", "qp", "qq"] * 2)]
    Path("runs.csv").write_text("\n".join([f"{name},tool,y", *rows]))
    cli("study", "analyze", "runs.csv", "--outcome=y", "--fitter=gp-effect", "--out=study.html")
    page = drawn(browse(Path("study.html").read_text(), **NARROW))
    expect(page.locator("td", has_text=name).first).to_be_visible()
    change = f"{name}: p \N{RIGHTWARDS ARROW} q"
    expect(page.locator(".plot", has_text=change).first).to_be_visible()
    assert (unharmed(page), fits(page), cut_labels(page), scan(page)) == (True, True, [], [])


def test_sorting_filtering_paging_and_reading_by_keyboard(browse, play, render):
    page = browse(render(play(size=30)))
    expect(page.locator("#count")).to_have_text("1\N{EN DASH}20 of 30")
    page.get_by_role("button", name="Next", exact=True).click()
    expect(tasks(page)).to_have_count(10)
    by_score = page.locator("#episode-table").get_by_role("button", name="score")
    by_score.press("Enter")
    expect(tasks(page).first).to_have_text("task-0")
    by_score.press("Enter")
    expect(tasks(page).first).to_have_text("task-19")
    search = page.get_by_role("searchbox")
    search.fill("TASK-2 worth >= 0.8")
    expect(tasks(page)).to_have_text(["task-29", "task-28"])
    tasks(page).first.get_by_role("link").press("Enter")
    dialog = page.get_by_role("dialog")
    expect(dialog.locator(".turns summary b")).to_have_text(
        ["Prompt", "Model", "lookup", "Model", "The end of stderr", "Final answer"]
    )
    expect(dialog).to_contain_text("Answer 29")
    page.keyboard.press("j")
    expect(dialog).to_contain_text("Answer 28")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="task-28")).to_be_focused()
    search.fill("nothing has this")
    expect(page.locator("#count")).to_have_text("No episodes, filtered from 30")
    search.fill("")
    page.get_by_label("Result", exact=True).select_option("agent failure")
    expect(tasks(page)).to_have_text(["task-4"])
    page.get_by_role("button", name="Columns").press("Enter")
    page.get_by_role("checkbox", name="worth").press("Space")
    expect(page.get_by_role("checkbox", name="worth")).to_be_focused()
    expect(page.locator("#episode-table thead")).to_contain_text("worth")


def test_a_number_finds_every_row_that_shows_it(browse, play, render, registry, monkeypatch):
    def measure(self, task, trace):
        return {"worth": [0.013, 0.0131, 0.014][int(task.digest)], "remark": ""}

    monkeypatch.setattr(registry.load("families", "quiz"), "measure", measure)
    page = browse(render(play(size=3)))
    for query, rows in [("score=0.013", 2), ("score=0.0131", 1), ("score!=0.014", 2)]:
        page.get_by_role("searchbox").fill(query)
        expect(tasks(page)).to_have_count(rows)


def test_markup_stays_text_everywhere(browse, play, render, registry, hostile):
    class Everything(html.Panels):
        @html.for_run
        def of_the_run(self, run):
            return every_kind(hostile)

        @html.for_episode
        def of_an_episode(self, run, episode):
            yield from every_kind(hostile)
            raise ValueError(hostile)

    registry.add("panels", "quiz", Everything)
    page = drawn(browse(render(play(f"talker:4,{hostile}")), **NARROW))
    expect(page.get_by_role("heading", level=1)).to_contain_text(hostile)
    expect(tasks(page).first).to_have_text(hostile)
    assert page.locator("#family .legendtext").first.text_content() == hostile
    assert (fits(page), cut_labels(page)) == (True, [])
    table = page.locator("#family .table")
    table.get_by_role("button", name="n", exact=True).click()
    expect(table.locator("td.number")).to_have_text(["9.500", "10", "\N{EN DASH}"])
    dialog = open_episode(page)
    expect(dialog.locator(".plot[data-drawn]")).to_have_count(5)
    expect(dialog.locator(".answer pre")).to_have_text(f"Answer 1: {hostile}")
    expect(dialog.locator(".call pre")).to_have_text([hostile, hostile])
    expect(dialog.locator(".log pre")).to_have_text("a\\u202eb")
    expect(dialog.locator("mark")).to_have_text("</script>")
    expect(dialog.locator(".gap")).to_contain_text(hostile)
    assert unharmed(page)


def test_the_policy_stops_a_script_and_a_picture_that_got_past_escaping(browse, play, render):
    intruders = '<script>window.hacked = 1</script><img src="other.png">'
    page = browse(render(play()).replace("</main>", f"{intruders}</main>"))
    expect(tasks(page)).to_have_count(6)
    assert page.evaluate("window.hacked") is None
    for directive in ("script-src", "img-src"):
        assert any("violates" in each and directive in each for each in browse.trouble)
    browse.trouble.clear()


def test_figures_save_for_a_paper_and_show_their_data(browse):
    with Path("made.html").open("w") as out:
        html.write_page(out, "Title", {"Figures": every_kind("A <b> & c")})
    page = drawn(browse(Path("made.html").read_text(), color_scheme="dark"))

    def saved(figure, form):
        with page.expect_download() as download:
            figure.get_by_label(f"Save as {form}").click()
        assert download.value.suggested_filename == f"title-a-b-c.{form.lower()}"
        return download.value.path().read_bytes()

    figures = page.locator(".figure").all()
    assert len(figures) == 5
    for figure in figures:
        svg = saved(figure, "SVG")
        assert "A <b> & c" in ElementTree.fromstring(svg).itertext()
        assert b"<image" not in svg
        assert b"rgb(255, 255, 255)" in svg
    assert struct.unpack(">8s8xI", saved(figures[-1], "PNG")[:20]) == (b"\x89PNG\r\n\x1a\n", 2160)
    figures[-1].get_by_role("button", name="Data").click()
    expect(figures[-1].locator("td.number")).to_have_text(["-1", "2", "\N{EN DASH}"])
    page.get_by_role("button", name="Light").click()
    expect(page.locator(".plot[data-drawn=light]")).to_have_count(5)
    expect(page.locator(".panel").first).to_have_css("background-color", "rgb(255, 255, 255)")


def test_runs_that_are_unfinished_or_lack_their_journal(browse, play, render):
    bare, unfinished, empty = play(), play("talker:5"), play("talker:3")
    (bare.path / "episodes.jsonl").unlink()
    for run, kept in ((unfinished, 2), (empty, 0)):
        journal = run.path / "episodes.jsonl"
        journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:kept]))
        (run.path / "report.json").unlink()
    runs = [bp.load(run.path) for run in (unfinished, bare, empty)]
    together, nothing = render(*runs), render(runs[2])
    page = browse(together)
    expect(page.locator("table.board .badge")).to_have_text(["unfinished"] * 2)
    expect(page.locator("#episodes")).to_contain_text("Only its report is here")
    expect(tasks(page)).to_have_count(8)
    expect(open_episode(page)).to_contain_text("does not hold this transcript")
    page.keyboard.press("Escape")
    page.get_by_label("Run", exact=True).select_option(label="talker:5")
    expect(open_episode(page)).to_contain_text("Final answer")
    page = browse(nothing)
    expect(page.locator("main")).to_contain_text("Unfinished: 0 of 6 episodes")
    expect(page.locator("#count")).to_have_text("No episodes")
