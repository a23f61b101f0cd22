"""`report --format html`."""

from collections.abc import Sequence
from typing import TextIO

from benchproof import Registry, Reporter, Run
from benchproof_html import _overview, _summary
from benchproof_html._episodes import EmbeddedEpisodes, Episodes
from benchproof_html._hook import FamilyPanels
from benchproof_html._leaderboard import boards
from benchproof_html._ledger import Ledger
from benchproof_html._page import write_template


class HtmlReporter(Reporter):
    """One file that works offline: scores, figures, episodes and their transcripts."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        write_runs(out, list(map(Ledger, runs)), self.registry)


def write_runs(
    out: TextIO, ledgers: Sequence[Ledger], registry: Registry, *, version: str = ""
) -> None:
    """With a `version`, write the page that the viewer serves, which fetches its transcripts."""
    families = dict.fromkeys(ledger.report.identity.family for ledger in ledgers)
    panels = {family: FamilyPanels(registry, family) for family in families}
    ranked = boards(ledgers)
    entries = [entry for board in ranked for entry in board.entries]
    write_template(
        out,
        "run.html" if len(ledgers) == 1 else "runs.html",
        version=version,
        boards=ranked,
        entries=entries,
        panels=panels,
        episodes=(Episodes if version else EmbeddedEpisodes)(entries, panels),
        overview=_overview,
        summary=_summary,
    )
