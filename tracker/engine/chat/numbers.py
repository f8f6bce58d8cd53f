"""Numbers, lengths of time and rolls, as people say them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

UP_TO_NINETEEN = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(UP_TO_NINETEEN.split())}
NUMBER_WORDS |= {word: 10 * n for n, word in enumerate(TENS.split(), 2)}
MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000}
TWO = ("couple", "coupla", "pair", "both", "twice")
SEVERAL = ("few", "several")
ARTICLES = ("a", "an", "another")
DIGITS = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,6})?")
DICE = re.compile(r"\d*d\d+(?:\+\d+)?")
JOINED_TIME = re.compile(r"(?:\d+(?:mo|[dhmsw]|hrs?|mins?))+")

UNITS = {
    spelling: unit
    for unit, spellings in {
        "minutes": "minute minutes min mins",
        "hours": "hour hours hr hrs",
        "days": "day days shift shifts",
        "weeks": "week weeks wk wks",
        "months": "month months",
        "years": "year years yr yrs",
    }.items()
    for spelling in spellings.split()
}
UNITS_AFTER_DIGITS = UNITS | {
    "s": "seconds",
    "sec": "seconds",
    "secs": "seconds",
    "second": "seconds",
    "seconds": "seconds",
    "r": "rounds",
    "round": "rounds",
    "rounds": "rounds",
    "m": "minutes",
    "h": "hours",
    "d": "days",
    "w": "weeks",
    "mo": "months",
    "y": "years",
}
HALF_DAY = Fraction(1, 2)
LENGTHS_IN_DAYS = {"fortnight": Fraction(14), "weekend": Fraction(2)}
LENGTHS_IN_DAYS |= dict.fromkeys(("morning", "afternoon", "evening", "night"), HALF_DAY)
LENGTHS_IN_DAYS |= {f"{word}s": days for word, days in LENGTHS_IN_DAYS.items()}
BEFORE_A_UNIT = (
    "of",
    "full",
    "whole",
    "entire",
    "solid",
    "good",
    "more",
    "straight",
    "working",
    "-",
)
AFTER_ROUNDS = ("", ",", ".", "with", "and", "then")
ONE_WHOLE = ("the", "all", "whole", "entire", "full")
TIME_WORDS = (*UNITS, *LENGTHS_IN_DAYS)


class Number(NamedTuple):
    value: Fraction
    end: int
    """The place of the first word after the number."""
    is_vague: bool = False


class Time(NamedTuple):
    text: str
    """The length as a job's `time` would be typed, such as `2 days`."""
    end: int
    is_vague: bool = False


class Rolls(NamedTuple):
    dice: list[str]
    end: int


def decimal(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"{float(value):.6f}".rstrip("0")


def length(count: Fraction, unit: str) -> str:
    return f"{decimal(count)} {unit.removesuffix('s') if count == 1 else unit}"


def word_at(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""


def plain_number_at(words: Sequence[str], at: int) -> Number | None:
    """The number that starts at a word: 12, twenty one, a couple, or two hundred and fifty."""
    word, following = word_at(words, at), word_at(words, at + 1)
    if word in ARTICLES and following in (*TWO, *SEVERAL, *MULTIPLES):
        return plain_number_at(words, at + 1)
    if (word, following, word_at(words, at + 2)) == ("half", "a", "dozen"):
        return Number(Fraction(6), at + 3)
    if word in TWO:
        return Number(Fraction(2), at + 1)
    if word in SEVERAL:
        return Number(Fraction(3), at + 1, is_vague=True)
    if word in ("dozen", "hundred", "thousand"):
        value = Fraction(1)
    elif DIGITS.fullmatch(word.replace(",", "")):
        value, at = Fraction(word.replace(",", "")), at + 1
    elif word in NUMBER_WORDS:
        value, at = Fraction(NUMBER_WORDS[word]), at + 1
        if value >= 20 and NUMBER_WORDS.get(following, 10) < 10:
            value, at = value + NUMBER_WORDS[following], at + 1
    else:
        return None
    if word_at(words, at) in MULTIPLES:
        value, at = value * MULTIPLES[words[at]], at + 1
        start = at + 1 if word_at(words, at) == "and" else at
        is_spelt_out = word_at(words, start) in NUMBER_WORDS and not word[0].isdigit()
        if (
            is_spelt_out
            and (rest := plain_number_at(words[: start + 2], start))
            and rest.value < value
        ):
            value, at = value + rest.value, rest.end
    return Number(value, at)


def number_at(words: Sequence[str], at: int) -> Number | None:
    """A number, or a range such as 2-3, which counts as its lower end."""
    low = plain_number_at(words, at)
    if low and word_at(words, low.end) in ("-", "–", "or", "to"):
        high = plain_number_at(words, low.end + 1)
        if high and low.value < high.value <= 2 * low.value + 1:
            return Number(low.value, high.end, is_vague=True)
    return low


def with_half(number: Number, words: Sequence[str]) -> Number:
    joint, *rest = words[number.end : number.end + 3] or [""]
    if joint in ("and", "n", "&") and rest == ["a", "half"]:
        return number._replace(value=number.value + Fraction(1, 2), end=number.end + 3)
    return number


def count_of_units(words: Sequence[str], at: int) -> Number | None:
    """How many of a unit of time are said: 3, a, half a, the whole, two and a half."""
    if number := number_at(words, at):
        return with_half(number, words)
    word, following = word_at(words, at), word_at(words, at + 1)
    if word in ARTICLES and following == "half":
        return Number(Fraction(1, 2), at + 2)
    if word in UNITS and list(words[at + 1 : at + 4]) == ["and", "a", "half"]:
        return Number(Fraction(1), at)
    if word == "half":
        return Number(Fraction(1, 2), at + 2 if following in (*ARTICLES, "the") else at + 1)
    if word in ONE_WHOLE and following in ("the", "next", "first", "last", "final", "other"):
        return count_of_units(words, at + 2) or Number(Fraction(1), at + 2)
    if word in ONE_WHOLE:
        return number_at(words, at + 1) or Number(Fraction(1), at + 1)
    return Number(Fraction(1), at + 1) if word in ARTICLES else None


def one_time_at(words: Sequence[str], at: int) -> Time | None:
    word = word_at(words, at)
    if JOINED_TIME.fullmatch(word):
        return Time(word, at + 1)
    if DICE.fullmatch(word) and word_at(words, at + 1) in UNITS_AFTER_DIGITS:
        return Time(f"{word} {UNITS_AFTER_DIGITS[words[at + 1]]}", at + 2)
    count = count_of_units(words, at)
    if count is None:
        return None
    at = count.end
    units = UNITS_AFTER_DIGITS if at and words[at - 1][-1].isdigit() else UNITS
    while word_at(words, at) in (*BEFORE_A_UNIT, "ish"):
        at += 1
    unit = word_at(words, at)
    if unit in LENGTHS_IN_DAYS:
        return Time(length(count.value * LENGTHS_IN_DAYS[unit], "days"), at + 1, count.is_vague)
    is_ammunition = units.get(unit) == "rounds" and word_at(words, at + 1) not in AFTER_ROUNDS
    if unit not in units or is_ammunition:
        return None
    count = with_half(count._replace(end=at + 1), words)
    text = length(count.value, units[unit])
    if word_at(words, count.end) == "or" and word_at(words, count.end + 1) in ("two", "2"):
        return Time(text, count.end + 2, is_vague=True)
    return Time(text, count.end, count.is_vague)


def time_at(words: Sequence[str], at: int) -> Time | None:
    """A length of time in one unit, or in a large one and a small one: 1 day and 4 hours."""
    first = one_time_at(words, at)
    if first is None:
        return None
    start = first.end + 1 if word_at(words, first.end) == "and" else first.end
    second = one_time_at(words, start) if word_at(words, start)[:1].isdigit() else None
    if second is None or not is_smaller_unit(second, first):
        return first
    if start > first.end and word_at(words, second.end).isalpha():
        # In "2 days and 3 hours on the pump" the second time belongs to another wish.
        return first
    return Time(f"{first.text} {second.text}", second.end, first.is_vague or second.is_vague)


def is_smaller_unit(time: Time, other: Time) -> bool:
    order = ["seconds", *dict.fromkeys(UNITS.values())]
    own, theirs = (f"{each.text.split()[-1].removesuffix('s')}s" for each in (time, other))
    return own in order and theirs in order and order.index(own) < order.index(theirs)


def rolls_at(words: Sequence[str], at: int, *, after_rolled: bool) -> Rolls | None:
    """The die of a sum such as 17 + 9 = 26, or the dice that follow a word such as "rolled"."""
    if not words[at].isdecimal():
        return None
    if word_at(words, at + 1) == "+" and word_at(words, at + 2).isdecimal():
        if word_at(words, at + 3) in ("=", "for", "is") and word_at(words, at + 4).isdecimal():
            return Rolls([words[at]], at + 5)
        return Rolls([words[at]], at + 3) if after_rolled else None
    if not after_rolled:
        return None
    rolls = Rolls([words[at]], at + 1)
    while word_at(words, rolls.end) in (",", "and", "/"):
        place = rolls.end + 2 if word_at(words, rolls.end + 1) in ARTICLES else rolls.end + 1
        is_a_die = word_at(words, place).isdecimal() and not time_at(words, place)
        if not is_a_die or word_at(words, place + 1) not in ("", ",", ".", ")", "!", "and", "/"):
            break
        rolls = Rolls([*rolls.dice, words[place]], place + 1)
    return rolls
