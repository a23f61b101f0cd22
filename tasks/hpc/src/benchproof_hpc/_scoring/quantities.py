"""Numbers with units, as people and models write them."""

import re
import unicodedata

from benchproof import Json
from benchproof_hpc._format.times import seconds

_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve"),
)
_ROUGHLY = re.compile(r"^(?:about|approximately|approx\.?|around|roughly|[~\u2248])\s*")
_TERM = re.compile(r"([-+]?(?:\d[\d,']*+(?> \d{3}\b)*+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3}\b)?)(\D*+)")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[,' ]\d{3})+(?:\.\d+)?")
_MAX_CHARACTERS = 100


def _scales(**spellings: float) -> dict[str, tuple[float, ...]]:
    return {name: (size,) for names, size in spellings.items() for name in names.split("_")}


def _byte_scales() -> dict[str, tuple[float, ...]]:
    scales: dict[str, tuple[float, ...]] = {"b": (1,), "byte": (1,)}
    prefixes = (("kilo", "kibi"), ("mega", "mebi"), ("giga", "gibi"), ("tera", "tebi"))
    for power, (decimal, binary) in enumerate(prefixes, start=1):
        letter = decimal[0]
        scales |= dict.fromkeys((letter, f"{letter}ib", f"{binary}byte"), (1024**power,))
        # Slurm and its users write GB for GiB, and others mean what they say.
        scales |= dict.fromkeys((f"{letter}b", f"{decimal}byte"), (1024**power, 1000**power))
    return scales


_DURATIONS = _scales(s_sec_second=1, m_min_minute=60, h_hr_hour=3600, d_day=86400, week=604800)
_DIMENSIONS = (
    _DURATIONS,
    _byte_scales(),
    _scales(w_watt=1, kw_kilowatt=1e3, mw_megawatt=1e6),
    _scales(wh_watthour=3600, kwh_kilowatthour=3.6e6, mwh=3.6e9, j_joule=1, kj=1e3, mj=1e6),
    _scales(mhz_megahertz=1, ghz_gigahertz=1e3),
    _scales(corehour_cpuhour_coreh_cpuh=3600, coresecond_cpusecond=1),
    _scales(percent_pct=1),
    _scales(eur_euro=1, cent=0.01),
    _scales(core_cpu_cpucore=1),
)
_CELSIUS = {
    **dict.fromkeys(("c", "celsius", "degree", "deg"), (0.0, 1.0)),
    **dict.fromkeys(("f", "fahrenheit"), (-32.0, 5 / 9)),
    **dict.fromkeys(("k", "kelvin"), (-273.15, 1.0)),
}


def readings(given: Json, unit: str) -> list[float]:
    """Return what a value is in `unit`: nothing if it is not one quantity of that kind."""
    if isinstance(given, dict) and "value" in given and given.keys() <= {"value", "unit"}:
        given = f"{given['value']} {given.get('unit') or ''}"
    if type(given) not in (int, float, str) or len(str(given)) > _MAX_CHARACTERS:
        return []
    text = unicodedata.normalize("NFKC", str(given)).casefold().rstrip(" \n.").strip(" \n*`\"'")
    text = _ROUGHLY.sub("", text).replace("\u2212", "-")
    text = re.sub(r"^(\u20ac|eur)\s*(.+)", r"\2 \1", text)
    first, _, rest = text.partition(" ")
    if first in _WORDS:
        text = f"{_WORDS.index(first)} {rest}"
    wanted = _unit(unit)
    if wanted in _DURATIONS and (total := seconds(text)) is not None:
        return _convert(total, "s", wanted)
    terms = _TERM.findall(text)
    if not terms or "".join(number + after for number, after in terms) != text:
        return []
    try:
        parts = [(_number(number), _unit(after)) for number, after in terms]
    except ValueError:
        return []
    if len(parts) == 1:
        return _convert(*parts[0], wanted)
    # Only a duration comes in parts, and they get smaller: "1 h 20 min".
    sizes = [_DURATIONS.get(name, (0,))[0] for _, name in parts]
    if 0 in sizes or sizes != sorted(set(sizes), reverse=True):
        return []
    total = sum(number * size for (number, _), size in zip(parts, sizes, strict=True))
    return _convert(total, "s", wanted) if wanted in _DURATIONS else []


def _number(text: str) -> float:
    if _GROUPED.fullmatch(text):
        return float(re.sub("[,' ]", "", text))
    return float(text.replace(",", "."))


def _unit(text: str) -> str:
    text = text.casefold().replace("%", "percent").replace("\u20ac", "eur")
    text = re.sub(r"[\s,\u00b0\u00b7_-]|\band\b", "", text)
    text = re.sub(r"^deg(?:rees?)?(?=[cfk])", "", text)
    return text.removesuffix("s") if len(text) > 2 and text != "celsius" else text


def _convert(number: float, given: str, wanted: str) -> list[float]:
    if given in ("", wanted):
        return [number]
    if wanted == "c" and given in _CELSIUS:
        offset, scale = _CELSIUS[given]
        return [(number + offset) * scale]
    for scales in _DIMENSIONS:
        if given in scales and wanted in scales:
            return [number * size / scales[wanted][0] for size in scales[given]]
    return []
