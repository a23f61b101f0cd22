"""One self-contained page for runs and studies. Its public names are for adding panels to it."""

from benchproof_html._hook import Panels, for_episode, for_run, for_runs
from benchproof_html._page import write_page
from benchproof_html._panels import (
    Bar,
    Bars,
    Cell,
    Facts,
    HeatMap,
    Interval,
    Intervals,
    Lines,
    Panel,
    Point,
    Scatter,
    Source,
    Span,
    Table,
    Text,
)

__all__ = [
    "Bar",
    "Bars",
    "Cell",
    "Facts",
    "HeatMap",
    "Interval",
    "Intervals",
    "Lines",
    "Panel",
    "Panels",
    "Point",
    "Scatter",
    "Source",
    "Span",
    "Table",
    "Text",
    "for_episode",
    "for_run",
    "for_runs",
    "write_page",
]
