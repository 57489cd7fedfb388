"""Ratings as people write them, one cell at a time."""

import re
import unicodedata
from typing import NamedTuple

from startrack_core.reviews.values.blanks import NO_VALUE

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_NUMBER = r"[-+]?(?:\d{1,9}(?:[.,]\d+)?(?:e[-+]\d\d?)?|\.\d+)"
_STARS = r"(?:stars?|sterne?n?|étoiles?|estrellas?|stelle|sterren|bubbles?|points?|pts|[★⭐*]+)"
_OUT_OF = r"(?:/|out of|of|von|sur|de|su|van)"
_WRITTEN = re.compile(
    rf"(?:rated|rating|score|stars?)?[ :]*({_NUMBER})[ -]*{_STARS}?(?: ?{_OUT_OF} ?(\d+)(?:[.,]0+)?)? ?{_STARS}?"
    r"(?: rating)?\.?"
)
_BESIDE_LABEL = re.compile(r"(\d{1,2}) ?[-–=:.)( ] ?\(?[^\W\d]\D*|[^\W\d]\D*[(\[=:-] ?(\d{1,2})[)\]]?")
_MADE_A_DATE = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b")  # as Excel does to 4/5
_CSS_CLASS = re.compile(r"(?:.*[ _-])?(?:bubble[_-]([0-5])([05])|stars?[_-]([0-5])(?:[_-](5))?)")
_WORD = re.compile(rf"\b({'|'.join(NUMBER_WORDS)})\b")
_UNRATED = re.compile(
    rf"{NO_VALUE}|unrated|not? (yet )?(rated|ratings?|stars? given|score|answer(ed)?|opinion|response|applicable|sure)"
    r"|(i )?(don['’]?t|do not) know|prefer not to (say|answer)|skipped|star rating unspecified|unoffered|offered"
)


class Written(NamedTuple):
    value: float
    out_of: float | None = None


def is_unrated(cell: str) -> bool:
    return bool(_UNRATED.fullmatch(cell.casefold().replace("_", " ")))


def written_rating(cell: str) -> Written | None:
    """The number that a cell gives, and the top of its scale if it names one.

    >>> [written_rating(cell).value for cell in ("4,5", "4/5", "FOUR", "★★★★☆", "bubble_40", "4 - Good")]
    [4.5, 4.0, 4.0, 4.0, 4.0, 4.0]
    """
    if len(cell) > 80:
        return None
    text = cell.casefold().replace("\ufe0f", "").replace("−", "-")
    if re.fullmatch(r"[★⭐🌟✭*☆✩ ]+½?[☆✩ ]*", text):
        value = len(re.findall("[★⭐🌟✭*]", text)) + 0.5 * ("½" in text)
        return Written(value, len(text.replace(" ", "")) if re.search("[☆✩]", text) else None)
    text = " ".join(unicodedata.normalize("NFKC", re.sub(r" ?(½|\b1/2\b(?<=\d 1/2))", ".5", text)).split())
    if found := _CSS_CLASS.fullmatch(text):
        return Written(float(f"{found[1] or found[3]}.{found[2] or found[4] or 0}"), 5)
    text = _WORD.sub(lambda word: str(NUMBER_WORDS.index(word[1])), text.replace("_", " "))
    text = text.replace(" and a half", ".5")
    if found := _WRITTEN.fullmatch(text):
        return Written(_number(found[1]), float(found[2]) if found[2] and int(found[2]) > 1 else None)
    if found := re.fullmatch(rf"({_NUMBER}) ?%", text):
        return Written(_number(found[1]), 100)
    if (found := _BESIDE_LABEL.fullmatch(text)) and not _MADE_A_DATE.search(text):
        return Written(float(found[1] or found[2]))
    return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
