"""Which choice a reply picks."""

import re
import string
import unicodedata
from collections.abc import Sequence

from benchproof_dataset._matching.text import bare, mentions, normal

LETTERS = string.ascii_uppercase

_EMPHASIS = re.compile(r"[*_`$]|\\(?:text(?:bf)?|math(?:rm|bf))(?=\{)|\\[()\[\]]")
_OPENING = r"""[\s(\[{<"']{0,6}"""
_LETTER = r"(?P<letter>[A-Za-z])(?![\w'\u2019+#]|[.-]\w)"
_ALONE = re.compile(rf"{_OPENING}(?:(?i:option|choice) \(?)?{_LETTER}\W*")
_STATED = re.compile(
    r"(?i:答案[是为為:]+|(?<!wrong )(?<!incorrect )"
    r"\b(?:answer|(?:correct|right|best) (?:option|choice|letter|one))"
    r"""(?:(?: to [^.:\n]{1,40}?)? (?:is|would be|should be|must be)(?: \w+ly| then| thus)?:?"""
    r"""|["']? ?[:=>-]|(?= *\n| \(?[A-Z]\)?\W*$))|\\boxed|\bI(?:'d|'ll| would| will)? """
    r"(?:choose|pick|select|say|go with))"
    rf"{_OPENING}(?P<noun>(?i:option|choice|letter) \(?)?"
)
_CALLED_RIGHT = re.compile(
    rf"(?<![\w'.]){_LETTER}\)? is (?:the )?(?:correct|right|best|answer|most likely)\b"
)
_LEADING = re.compile(rf"(?m)^ *(?:- )?[(\[]?{_LETTER}(?:[)\].:,]| -| *$)")
_MARKED = re.compile(
    r"(?<!not )(?<!n't )(?:\b(?i:option|choice) \(?|(?<!\w)\(|(?<![\w(])(?=[A-Z]\))"
    r"|(?:\b(?:is|be|it's|It's|so|So|Therefore|therefore),?|:) (?=[A-Z](?:\.(?!\w)|\W*$)))"
    rf"{_LETTER}(?!\)? (?:is|are) (?:not|wrong|incorrect|false))"
)
_CLOSING = re.compile(r"(?<!not)(?<!n't)(?<! or)(?<! and)(?<![\d,]) (?P<letter>[A-Z])[.!]?\Z")
_CONCLUSION = re.compile(r"\b(?:So|Therefore|Thus|Hence)\b[^.\n]{1,200}\.?\Z")
_FIRST = re.compile(_LETTER)
_ALTERNATIVE = re.compile(r"\)?(?: ?[,/&] ?|,? or |,? and )\(?([A-Z])\b(?! [a-z]|')")
# Words that follow the letter A, and never the article.
_AFTER_A_LETTER = re.compile(
    r" +(?:is|was|and|or|because|since|as|for|with|seems|which|but|given|due|based|here)\b"
)


def picked(reply: str, choices: Sequence[str], count: int) -> str | None:
    """Return the letter of the one choice that a reply commits to, among the first `count`."""
    letters = LETTERS[:count]
    text = _EMPHASIS.sub("", unicodedata.normalize("NFKC", reply)).strip()
    if (alone := _ALONE.fullmatch(text)) and alone["letter"].upper() in letters:
        return alone["letter"].upper()
    spellings = [bare(normal(choice)) for choice in choices]
    said = bare(normal(reply))
    if said in spellings:
        return letters[spellings.index(said)]
    for statement in reversed(list(_STATED.finditer(text))):
        rest = text[statement.end() : statement.end() + 1000]
        if found := _at_the_start(rest, letters, is_named=bool(statement["noun"])):
            return found if len(found) == 1 else None
        if by_text := _by_text(rest.partition("\n")[0], spellings):
            return by_text
    opening = _at_the_start(text, letters)
    if len(opening) > 1:
        return None
    if (ending := _CONCLUSION.search(text)) and (by_text := _by_text(ending[0], spellings)):
        return by_text
    for pattern in (_CALLED_RIGHT, _LEADING, _MARKED):
        named = {match["letter"] for match in pattern.finditer(text)} & {*letters}
        if len(named) == 1:
            return named.pop()
        if named:  # It goes through the choices, and never says which is right.
            return None
    if opening and not re.match(r". is (not|wrong|incorrect|false)", text):
        return opening
    closing = _CLOSING.search(text)
    return _by_text(text, spellings) or (
        closing["letter"] if closing and closing["letter"] in letters else None
    )


def _at_the_start(text: str, letters: str, *, is_named: bool = False) -> str:
    """Return the letter that a text starts with, and any that it offers instead."""
    first = _FIRST.match(text)
    if first is None or first["letter"].upper() not in letters:
        return ""
    letter, rest = first["letter"], text[first.end() :]
    other = _ALTERNATIVE.match(rest)
    if other and other[1] in letters:
        return letter + other[1]
    starts_a_phrase = re.match(r" +[\w\"]", rest) and not _AFTER_A_LETTER.match(rest)
    may_be_a_word = letter in "AI" or letter.islower()
    return "" if starts_a_phrase and may_be_a_word and not is_named else letter.upper()


def _by_text(text: str, spellings: Sequence[str]) -> str | None:
    said = normal(text)
    # A choice of one letter, such as a blood group, is also an article or another's letter.
    found = [
        each
        for each in spellings
        if mentions(said, each) and not (len(each) == 1 and each.isalpha())
    ]
    # "New York" is no mention of "York".
    longest = [each for each in found if not any(each != it and each in it for it in found)]
    if len(longest) != 1 or f"not {longest[0]}" in said:
        return None
    return LETTERS[spellings.index(longest[0])]
