"""The kinds of panel. They are data: the page decides how they look, and every string is text."""

from typing import Literal, Self, TypeAlias

from pydantic import NonNegativeInt, PositiveInt, model_validator

from benchproof import Record

Value: TypeAlias = bool | int | float | str | None
Tone: TypeAlias = Literal["neutral", "good", "warning", "bad"]
Where: TypeAlias = dict[str, Value]


class _Titled(Record):
    title: str
    caption: str = ""
    """How to read it, in a sentence or two."""
    wide: bool = False
    """Whether it needs a row to itself."""


class _Mark(Record):
    where: Where | None = None
    """The episodes that it stands for, by their values in columns of the episode table, such as
    `{"role": "sysadmin"}`. It then links to them. A name may end in a sign of the filter, as
    in `score<`. A figure of several runs tells them apart by `run_id`, their manifest's id."""


class Text(_Titled):
    """Paragraphs."""

    paragraphs: tuple[str, ...]


class Facts(_Titled):
    """A few values by name, set large."""

    facts: dict[str, Value]


class Table(_Titled):
    """Rows that the reader can sort. Give numbers as numbers."""

    header: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]
    where: tuple[Where | None, ...] = ()
    """For each row, the episodes that its first cell links to, as in `Bar.where`."""
    tones: tuple[Tone, ...] = ()
    """For each row, a colour. Say in a cell what it means."""

    @model_validator(mode="after")
    def _check_widths(self) -> Self:
        if any(len(row) != len(self.header) for row in self.rows):
            raise ValueError(f"every row needs {len(self.header)} cells, as the header has")
        if any(len(each) not in (0, len(self.rows)) for each in (self.where, self.tones)):
            raise ValueError("where and tones need an entry for every row, or none")
        return self


class Bar(_Mark):
    label: str
    value: float
    series: str = ""


class Bars(_Titled):
    """Values by label, in the order given. Series stand side by side."""

    bars: tuple[Bar, ...]
    axis: str
    """What the values are."""
    limits: tuple[float, float] | None = None
    upright: bool = False
    """For short labels with an order, as in a histogram."""


class _Bounded(_Mark):
    low: float | None = None
    high: float | None = None
    """With `low`, an interval for the value."""
    series: str = ""

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        if (self.low is None) != (self.high is None):
            raise ValueError("give both low and high, or neither")
        return self


class Interval(_Bounded):
    label: str
    value: float
    spread: tuple[float, float] | None = None
    """The least and greatest of what the value averages, drawn as a band behind it."""


class Intervals(_Titled):
    """Estimates by label, in the order given: a forest plot."""

    intervals: tuple[Interval, ...]
    axis: str
    limits: tuple[float, float] | None = None
    reference: float | None = None
    """Where to draw a line, such as at no effect."""


class Point(_Bounded):
    x: float
    y: float
    label: str = ""


class _Plane(_Titled):
    points: tuple[Point, ...]
    x_axis: str
    y_axis: str
    limits: tuple[float, float] | None = None
    """Of y."""
    log_x: bool = False


class Scatter(_Plane):
    """Points, with a colour and a shape for each series."""

    diagonal: bool = False
    """Whether both axes share a range, with a line where y equals x."""


class Lines(_Plane):
    """The points of each series, joined in the order given."""

    band: bool = False
    """Whether the points' intervals are drawn as one band along the curve, and not as bars."""


class Cell(_Mark):
    row: str
    column: str
    value: float | None
    label: str = ""
    """More about it, such as how many episodes it averages."""


class HeatMap(_Titled):
    """Values by row and column, in the order in which those first appear."""

    cells: tuple[Cell, ...]
    axis: str
    row_axis: str = ""
    column_axis: str = ""
    limits: tuple[float, float] | None = None
    """Of the colours, which diverge from 0 if it lies between these."""


class Span(Record):
    """A stretch of source. Lines count from 1, and columns count characters from 0."""

    line: PositiveInt
    column: NonNegativeInt = 0
    end_line: PositiveInt | None = None
    """None is the line on which it starts."""
    end_column: NonNegativeInt | None = None
    """The first one after it. None is the end of the line."""
    label: str
    """What the mark means, such as `expected, not returned`."""
    tone: Tone = "neutral"


class Source(_Titled):
    """A file's text with marks. Where they overlap, the later one shows and both are named."""

    text: str
    spans: tuple[Span, ...] = ()
    context: NonNegativeInt | None = 3
    """Lines to show around each mark. With None, or with no marks, all are shown."""
    wide: bool = True


Figure: TypeAlias = Bars | Intervals | Scatter | Lines | HeatMap
Panel: TypeAlias = Text | Facts | Table | Source | Figure
