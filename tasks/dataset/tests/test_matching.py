"""What each matcher reads in a reply."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchproof_dataset._matching.choice import picked
from benchproof_dataset._matching.number import is_among, last_number, only_number
from benchproof_dataset._matching.text import contains, cut, is_exact, reply_text

NUMBERS = {
    "1234.5": ["1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1'234.50", "$1{,}234.5$"],
    "1234567": ["12,34,567", "1.234.567", "1\\,234\\,567", "1_234_567", "1.234567 million"],
    "18": [
        *("9 * 2 = 18.", "**$18.00**", "\\boxed{18}", "#### 18", "18 for the two days", "18th"),
        *("10-18", "10\u201318", "20 - 18", "- 18", "18 m^2 of CO2", "18 m²", "\uff11\uff18"),
        *("١٨", "1,2,18", "3, 18", "USD18", "答案是18。", "Eighteen.", "9 + 9 is eighteen"),
        *(
            "eighteen, which is one of them",
            "2. The answer is eighteen cats",
            "So...18",
            "_18_",
            "x=18",
            "\\$18",
        ),
    ],
    "-5": [
        "-5",
        "\u22125",
        "it is -$5",
        "$-5",
        "minus 5",
        "x = -5.",
        "x = - 5",
        "(-5)",
        "negative five",
    ],
    "3.5": ["3,5 kg", "3½", "3 1/2", "7/2", "\\frac{7}{2}", "3\\dfrac12", "three and a half"],
    "-0.75": ["-\\frac{3}{4}", "\\frac{-3}{4}", "-.75", "-75%", "minus three quarters", "-0,750"],
    "0.003": ["3e-3", "3 \u00d7 10⁻³", "3 \\times 10^{-3}", "0.3 percent", "3 x 10^-3"],
    "1024": ["2^10", "one thousand and twenty-four", "1.024k", "1,024."],
    "105": ["a hundred and five", "One hundred five apples"],
    "1.25": ["1.250", "1,25", "one point two five"],
    None: ["", "no idea", "H2O", "someone", "9" * 5000],
}


@pytest.mark.parametrize("value", NUMBERS)
def test_the_last_number_is_read_however_it_is_written(value):
    found = {reply: getattr(last_number(reply), "value", None) for reply in NUMBERS[value]}
    assert found == dict.fromkeys(NUMBERS[value], value and Fraction(value))


@settings(max_examples=60)
@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_comes_back_in_any_countrys_spelling(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert last_number(f"Step 2 gives {written}.").value == Fraction(cents, 100)


@pytest.mark.parametrize(
    ("reply", "target", "tolerance", "is_right"),
    [
        ("50%", "0.5", 0, True),
        ("50%", "50", 0, True),
        ("50", "50%", 0, True),
        ("50 million", "50%", 0, False),
        ("1200", "$1,200 a year", 0, True),
        ("9007199254740993", "9007199254740992", 0, False),
        ("0.333", "1/3", 0, False),
        ("0.333", "1/3", 0.01, True),
    ],
)
def test_numbers_are_compared_by_value(reply, target, tolerance, is_right):
    assert is_among(last_number(reply), [only_number(target)], tolerance) == is_right


ANIMALS = ["a cat", "a dog", "Vitamin D", "a dog fish"]
CHOICES = {
    "A": [
        *("A", "a", "(a)", "A.", "A) a cat", "Answer: A", "The answer is A because it purrs."),
        *("A is correct.", "I would choose A since it purrs", "A cat.", "Answer: A\nA dog barks."),
        *("A dog barks, so option A it is", "A\n\nIt purrs."),
    ],
    "B": [
        *("A dog.", "The answer is a dog.", "Answer: A dog", "A good guess would be B."),
        *("**B**", "**Answer:** (B)", "\\boxed{\\text{B}}", '{"answer": "B"}', "ANSWER: $B$"),
        *("Answer: A. No, wait. The answer is B.", "A) no\nB) yes\nC) no\n\nAnswer:\nB"),
        *("Option A is wrong. Option B fits.", "The answer is not A, it is B.", "B. a dog"),
        *("The correct option is B, a dog.", "answer: b", "\uff22", "A pet that barks: B"),
        *("The answer is B. This answer is a classic.", "Of (A) and (B), B is correct."),
        *("Answer: B\nThe wrong answer is A.", "A quick check gives B.", "答案是B"),
        "A) a cat: no\nC) Vitamin D: no\nSo it is a dog.",
    ],
    "C": ["Vitamin D", "It must be vitamin D, I think", "The answer is vitamin D."],
    "D": ["It is a dog fish", "I think it's D", "D"],
    None: [
        *("", "A hard question.", "The answer is a mystery.", "Answer: A tough one", "E"),
        *("A or B", "Answer: A or B", "Answer: A, B", "a cat or a dog", "It is not a cat."),
        *("A) a cat\nB) a dog\nC) Vitamin D", "A is wrong.", "Washington D.C. at 5 °C"),
    ],
}


@pytest.mark.parametrize("letter", CHOICES)
def test_a_choice_is_read_and_the_article_is_not(letter):
    found = {reply: picked(reply, ANIMALS, 4) for reply in CHOICES[letter]}
    assert found == dict.fromkeys(CHOICES[letter], letter)


def test_the_pronoun_is_not_the_ninth_choice():
    replies = ["I don't know", "I am unsure", "Answer: I think so", "Answer: I", "(I)"]
    assert [picked(reply, [], 10) for reply in replies] == [None, None, None, "I", "I"]


@pytest.mark.parametrize(
    ("reply", "target", "verdicts"),
    [
        (' **"paris."** ', "Paris", (True, True)),
        ("It is Paris, France", "Paris", (False, True)),
        ("cafe\u0301", "Café", (True, True)),
        ("Parisian", "Paris", (False, False)),
        ("7", "007", (False, False)),
        ("1.1", "1.10", (False, False)),
        ("42, 3.4, 4,000, 4/5 or -4", "4", (False, False)),
        ("3-4.", "4", (False, True)),
        ("C", "C++", (False, False)),
        ("5", "5!", (False, False)),
        ("首都是北京。", "北京", (False, True)),
        ("", ".", (False, False)),
    ],
)
def test_exact_and_contains(reply, target, verdicts):
    matchers = (is_exact, contains)
    assert tuple(each(reply, [target], case_sensitive=False) for each in matchers) == verdicts


def test_thinking_is_no_part_of_a_reply_and_a_pattern_takes_its_last_match():
    assert [reply_text(it) for it in ("<think>3</think>4", "<think>3", 4)] == ["4", "", "4"]
    assert (cut(r"is (\d)", "is 1, is 2"), cut(r"\d", "1 2"), cut("x", "")) == ("2", "2", None)


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*"019.,/^e-% {}(Aa\n", "\\frac", "½", "²", "one ", "answer is"])))
def test_no_reply_breaks_a_matcher(pieces):
    reply = "".join(pieces)
    assert picked(reply, ANIMALS, 4) in {*"ABCD", None}
    assert last_number(reply + " and so: 42").value == 42
