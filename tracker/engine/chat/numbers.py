"""Numbers, lengths of time, rates of pay and rolls, as people say them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from tracker.engine.chat.words import word_list
from tracker.engine.rules.chat_words import usual_words


def meanings(section: str) -> dict[str, str]:
    """For each word in a section of the reader's data, the name of its list."""
    return {word: name for name, words in usual_words()[section].items() for word in words}


WORDS = usual_words()["numbers"]
NUMBER_WORDS = {word: n for n, word in enumerate(WORDS["up_to_nineteen"])}
NUMBER_WORDS |= {word: 10 * n for n, word in enumerate(WORDS["tens"], 2)}
MULTIPLES = {word: int(value) for word, value in meanings("multiples").items()}
UNITS = meanings("units")
UNITS_AFTER_DIGITS = UNITS | meanings("short_units")
LENGTHS_IN_DAYS = {word: Fraction(days) for word, days in meanings("lengths_in_days").items()}
TIME_WORDS = (*UNITS, *LENGTHS_IN_DAYS)
HALF = Fraction(1, 2)

DIGITS = re.compile(r"[0-9]{1,12}(?:\.[0-9]{1,6})?")
DICE = re.compile(r"\d*d\d+(?:\+\d+)?")
JOINED_TIME = re.compile(r"(?:\d+(?:mo|[dhmsw]|hrs?|mins?))+")
BONUSES = r"(?: [+-] \d+)*"
BOTS_ROLL = re.compile(
    rf"1?d\d+(?:\+\d+)?{BONUSES} (?:[⇒→=:] |[=-]> )?\( (\d+) \){BONUSES}(?: = \d+)?"
)
"""A dice bot's roll, with a space between each two words: `1d20 + 7 ⇒ ( 10 ) + 7 = 17`."""
MOST_WORDS_IN_A_BOTS_ROLL = 20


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


def says(words: Sequence[str], at: int, name: str, count: int = 1) -> bool:
    """Whether `count` words from a place on are in one of the data's lists of `numbers`."""
    return " ".join(words[at : at + count]) in WORDS[name]


def plain_number_at(words: Sequence[str], at: int) -> Number | None:
    """The number that starts at a word: 12, twenty one, a couple, or two hundred and fifty."""
    word, following = word_at(words, at), word_at(words, at + 1)
    if word in WORDS["two"]:
        return Number(Fraction(2), at + 1)
    if word in WORDS["several"]:
        return Number(Fraction(3), at + 1, is_vague=True)
    if word in WORDS["half"] and word_at(words, at + 2) in MULTIPLES:
        return Number(HALF * MULTIPLES[words[at + 2]], at + 3)
    if word in WORDS["one"] and following in MULTIPLES:
        return multiplied(Number(Fraction(1), at + 1), words)
    if DIGITS.fullmatch(word.replace(",", "")):
        return multiplied(Number(Fraction(word.replace(",", "")), at + 1), words)
    if word in WORDS["tens"] and NUMBER_WORDS.get(following, 10) < 10:
        return Number(Fraction(NUMBER_WORDS[word] + NUMBER_WORDS[following]), at + 2)
    if word in NUMBER_WORDS:
        return multiplied(Number(Fraction(NUMBER_WORDS[word]), at + 1), words)
    return None


def multiplied(number: Number, words: Sequence[str]) -> Number:
    """A number with any "hundred" that follows it, and any "and fifty" after that."""
    if word_at(words, number.end) not in MULTIPLES:
        return number
    value, end = number.value * MULTIPLES[words[number.end]], number.end + 1
    start = end + 1 if says(words, end, "and") else end
    is_spelt_out = word_at(words, start) in NUMBER_WORDS and value >= 100
    rest = plain_number_at(words[: start + 2], start) if is_spelt_out else None
    return Number(value + rest.value, rest.end) if rest else Number(value, end)


def number_at(words: Sequence[str], at: int) -> Number | None:
    """A number, or a range such as 2-3, which counts as its lower end."""
    low = plain_number_at(words, at)
    high = plain_number_at(words, low.end + 1) if low and says(words, low.end, "range") else None
    if low and high and low.value < high.value <= 2 * low.value + 1:
        return Number(low.value, high.end, is_vague=True)
    return low


def with_half(number: Number, words: Sequence[str]) -> Number:
    if says(words, number.end, "and_a_half", 3):
        return number._replace(value=number.value + HALF, end=number.end + 3)
    return number


def count_of_units(words: Sequence[str], at: int) -> Number | None:
    """How many of a unit of time are said: 3, a, half a, the whole, two and a half."""
    if number := number_at(words, at):
        return with_half(number, words)
    word = word_at(words, at)
    if word in WORDS["one"]:
        return Number(HALF, at + 2) if says(words, at + 1, "half") else Number(Fraction(1), at + 1)
    if word in UNITS and says(words, at + 1, "and_a_half", 3):
        return Number(Fraction(1), at)
    if word in WORDS["half"]:
        has_an_article = says(words, at + 1, "one") or says(words, at + 1, "the_whole")
        return Number(HALF, at + 2 if has_an_article else at + 1)
    if word in WORDS["the_whole"]:
        start = at + 2 if says(words, at + 1, "the_next") else at + 1
        return number_at(words, start) or Number(Fraction(1), start)
    return None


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
    while says(words, at, "before_a_unit"):
        at += 1
    unit, following = word_at(words, at), word_at(words, at + 1)
    if unit in LENGTHS_IN_DAYS:
        return Time(length(count.value * LENGTHS_IN_DAYS[unit], "days"), at + 1, count.is_vague)
    says_of_what = following.isalpha() and following not in WORDS["after_rounds"]
    if unit not in units or (units[unit] == "rounds" and says_of_what):
        return None
    count = with_half(count._replace(end=at + 1), words)
    text = length(count.value, units[unit])
    if says(words, count.end, "or_two", 2):
        return Time(text, count.end + 2, is_vague=True)
    return Time(text, count.end, count.is_vague)


def time_at(words: Sequence[str], at: int) -> Time | None:
    """A length of time in one unit, or in a large one and a small one: 1 day and 4 hours."""
    first = one_time_at(words, at)
    if first is None:
        return None
    start = first.end + 1 if says(words, first.end, "and") else first.end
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


def unit_per(words: Sequence[str], at: int) -> str:
    """The unit of time in "a day" or "per week", or a blank if that doesn't start at a word."""
    if not says(words, at, "per"):
        return ""
    return "days" if says(words, at + 1, "part_of_a_day") else UNITS.get(word_at(words, at + 1), "")


def rate_at(words: Sequence[str], at: int) -> Time | None:
    """Credits for each unit of time: "30 a day" is `30/day`."""
    number = plain_number_at(words, at)
    if number is None or number.is_vague or says(words, at, "two"):
        return None
    end = number.end + (word_at(words, number.end) in word_list("credits", "markers"))
    unit = unit_per(words, end).removesuffix("s")
    return Time(f"{decimal(number.value)}/{unit}", end + 2) if unit else None


def rolls_at(words: Sequence[str], at: int, *, after_rolled: bool) -> Rolls | None:
    """The die of a bot's roll or of a sum such as 17 + 9 = 26, or the dice after "rolled"."""
    if bots := BOTS_ROLL.match(" ".join(words[at : at + MOST_WORDS_IN_A_BOTS_ROLL])):
        return Rolls([bots[1]], at + len(bots[0].split()))
    if not words[at].isdecimal():
        return None
    has_a_bonus = word_at(words, at + 1) == "+" and word_at(words, at + 2).isdecimal()
    if has_a_bonus and says(words, at + 3, "equals") and word_at(words, at + 4).isdecimal():
        return Rolls([words[at]], at + 5)
    if not after_rolled:
        return None
    return Rolls([words[at]], at + 3) if has_a_bonus else list_of_dice(words, at)


def list_of_dice(words: Sequence[str], at: int) -> Rolls:
    """The dice in "58 and 20" or in "a 4, a 17". A number that more words follow is no die."""
    rolls = Rolls([words[at]], at + 1)
    while word_at(words, rolls.end) in (",", "/", *WORDS["and"]):
        place = rolls.end + 2 if says(words, rolls.end + 1, "one") else rolls.end + 1
        is_followed = word_at(words, place + 1).isalpha() and not says(words, place + 1, "and")
        if is_followed or not word_at(words, place).isdecimal():
            break
        rolls = Rolls([*rolls.dice, words[place]], place + 1)
    return rolls
