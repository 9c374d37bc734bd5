"""Plants one fault in an English sentence. It knows nothing of how ibid checks claims."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
_WORDS = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_YEAR = re.compile(r"(?<![\w.,$£€])(?:1\d|20)\d\d(?![\w%]|[.,]\d)")
_DAY = re.compile(rf"\b\d\d?(?= (?:{_MONTH}))|(?:(?<=ary )|(?<=ber )|(?<=July )|(?<=June ))\d\d?\b")
_NUMBER = re.compile(rf"(?<![\w.,:-])\d+(?:,\d\d\d)*(?:\.\d+)?(?![\w:]|[.,]\d)|\b(?:{_WORDS})\b")
_NAME = re.compile(r"(?<![\w'’-])[A-Z][^\W\d_]+(?:[ -][A-Z][^\W\d_]+)*")
_UNITS = [
    ["seconds", "minutes", "hours", "days", "weeks", "months", "years"],
    ["metres", "kilometres", "miles", "feet", "inches"],
    ["meters", "kilometers", "yards"],
    ["mm", "cm", "km", "ft", "mi"],
    ["mg", "kg", "tons", "grams"],
    ["thousand", "million", "billion"],
    ["°C", "°F"],
    ["dollars", "euros"],
]
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|can|could|will|would|should|must|may)\b(?! no| never| also)"
)
_PERFECT = re.compile(r"\b(?:has|have|had)(?= been| \w+ed\b)")
_PAST = re.compile(r"(?:(?<=\b[Hh]e )|(?<=\b[Ss]he )|(?<=\b[Ii]t )|(?<=\b[Tt]hey ))\w+ed\b")


@dataclass(frozen=True)
class Setting:
    note: str  # The text that the sentence is from, or that it paraphrases.
    strangers: Sequence[str]  # Names from other notes.
    random: Random


def _put(sentence: str, found: re.Match[str], text: str) -> str:
    return sentence[: found.start()] + text + sentence[found.end() :]


def _numbers(text: str) -> list[re.Match[str]]:
    dates = {found.start() for pattern in (_YEAR, _DAY) for found in pattern.finditer(text)}
    return [found for found in _NUMBER.finditer(text) if found.start() not in dates]


def _rounded(number: str) -> str:
    """So that 55.1 is not planted for a paraphrase's 55."""
    return f"{float(number.replace(',', '')):.2g}"


def names_in(text: str) -> list[re.Match[str]]:
    """Runs of capitalised words. One that opens a sentence must also occur within one."""
    runs = [run for run in _NAME.finditer(text) if not re.search(rf"\b({_MONTH})\b", run[0])]
    inner = [run for run in runs if re.search(r"[^.!?:\n] \(?$", text[: run.start()][-3:])]
    known = {word for run in inner for word in run[0].split()} - {"The", "In"}
    return [run for run in runs if run[0].split()[0] in known]


def _wrong_number(sentence: str, setting: Setting) -> str | None:
    if not (numbers := _numbers(sentence)):
        return None
    random = setting.random
    found = random.choice(numbers)
    if found[0].isalpha():
        return _put(sentence, found, random.choice([w for w in _WORDS.split("|") if w != found[0]]))
    digits = [number[0] for number in _numbers(setting.note) if not number[0].isalpha()]
    others = [other for other in digits if _rounded(other) != _rounded(found[0])]
    if others and random.random() < 0.5:
        return _put(sentence, found, random.choice(others))
    first = random.choice([digit for digit in "123456789" if digit != found[0][0]])
    return _put(sentence, found, first + found[0][1:])


def _wrong_unit(sentence: str, setting: Setting) -> str | None:
    choices = [
        _put(sentence, found, other)
        for family in _UNITS
        for found in re.finditer(rf"\b(?:{'|'.join(family)})\b|°[CF]", sentence)
        if found[0] in family and re.search(rf"(\d|{_WORDS})\s?$", sentence[: found.start()])
        for other in family
        if other != found[0]
    ]
    choices += [
        _put(sentence, found, "€" if found[0] != "€" else "$")
        for found in re.finditer(r"(?<![A-Z])[$£€](?=\d)", sentence)
    ]
    return setting.random.choice(choices) if choices else None


def _wrong_date(sentence: str, setting: Setting) -> str | None:
    random = setting.random
    parts = [*_YEAR.finditer(sentence), *_DAY.finditer(sentence)]
    parts += re.finditer(rf"\b(?:{_MONTH})\b", sentence)
    if not parts:
        return None
    found = random.choice(parts)
    if found[0].isalpha():
        return _put(sentence, found, random.choice([m for m in _MONTH.split("|") if m != found[0]]))
    if len(found[0]) <= 2:
        return _put(sentence, found, str((int(found[0]) + random.randrange(26)) % 28 + 1))
    others = [year for year in _YEAR.findall(setting.note) if year != found[0]]
    if others and random.random() < 0.5:
        return _put(sentence, found, random.choice(others))
    return _put(sentence, found, str(int(found[0]) + random.choice([-10, -3, -1, 1, 2, 5])))


def _wrong_name(sentence: str, setting: Setting) -> str | None:
    offset = len(setting.note) + 1
    every = names_in(f"{setting.note}\n{sentence}")
    if not (own := [name for name in every if name.start() >= offset]):
        return None
    found = setting.random.choice(own)
    words = set(re.findall(r"\w+", sentence))
    near = [name[0] for name in every if words.isdisjoint(name[0].split())]
    far = [name for name in setting.strangers if words.isdisjoint(name.split())]
    other = setting.random.choice(near if near and setting.random.random() < 0.5 else far)
    return sentence[: found.start() - offset] + other + sentence[found.end() - offset :]


def _wrong_negation(sentence: str, _: Setting) -> str | None:
    if found := re.search(r" (?:not|never)\b(?! only)|(?<=can)not\b|(?<=[sde])n['’]t\b", sentence):
        return _put(sentence, found, "")
    verbs = [found for verb in (_AUXILIARY, _PERFECT, _PAST) if (found := verb.search(sentence))]
    if not verbs or re.search(r"\b[Nn]o\b", sentence):
        return None
    found = min(verbs, key=lambda verb: verb.start())
    return _put(sentence, found, f"never {found[0]}" if found.re is _PAST else f"{found[0]} not")


# Each gives None if the sentence has nothing of its kind. Half of the wrong numbers, years and
# names are taken from elsewhere in the same note, where there is one.
FAULTS: dict[str, Callable[[str, Setting], str | None]] = {
    "numbers": _wrong_number,
    "units": _wrong_unit,
    "dates": _wrong_date,
    "names": _wrong_name,
    "negations": _wrong_negation,
}
