"""`report --format html`."""

from collections.abc import Sequence
from typing import TextIO

from benchproof import Reporter, Run
from benchproof_html import _overview
from benchproof_html._episodes import Episodes
from benchproof_html._hook import FamilyPanels
from benchproof_html._leaderboard import boards
from benchproof_html._page import write_template


class HtmlReporter(Reporter):
    """One file that works offline: scores, figures, episodes and their transcripts."""

    def write(self, runs: Sequence[Run], out: TextIO) -> None:
        families = dict.fromkeys(run.report.identity.family for run in runs)
        panels = {family: FamilyPanels(self.registry, family) for family in families}
        ranked = boards(runs)
        entries = [entry for board in ranked for entry in board.entries]
        write_template(
            out,
            "run.html" if len(runs) == 1 else "runs.html",
            boards=ranked,
            entries=entries,
            panels=panels,
            episodes=Episodes(entries, panels),
            overview=_overview,
        )
