"""Numbers in English words."""

import re
from fractions import Fraction

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: value for value, word in enumerate(f"{_ONES} {_TEENS}".split())}
_ROUND = {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_PARTS = {"half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_DIGIT = "|".join(list(_SMALL)[:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_ROUND)})(?:[- ](?:{_DIGIT}))?|{'|'.join(_SMALL)})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
PHRASE = re.compile(
    rf"\b(?P<minus>(?:minus|negative) )?"
    rf"(?P<whole>(?:{_BELOW_100}|a(?= {_SCALE}))(?: {_SCALE}(?:,? (?:and )?{_BELOW_100})?){{0,9}})"
    rf"(?: point(?P<decimals>(?: (?:{_DIGIT})\b){{1,20}})|(?P<half> and a half)"
    rf"|[- ](?P<part>{'|'.join(_PARTS)})s?\b)?(?: (?P<scale>{_SCALE}))?",
    re.IGNORECASE | re.ASCII,
)


def value_of(phrase: re.Match[str]) -> Fraction:
    total = group = 0
    for word in re.findall("[a-z]+", phrase["whole"].lower()):
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group += _SMALL.get(word) or _ROUND.get(word) or word == "a"
    decimals = "".join(str(_SMALL[word]) for word in (phrase["decimals"] or "").lower().split())
    value = total + group + Fraction(f"0.{5 if phrase['half'] else decimals or 0}")
    value *= SCALES.get((phrase["scale"] or "").lower(), 1)
    value /= _PARTS.get((phrase["part"] or "").lower(), 1)
    return -value if phrase["minus"] else value
