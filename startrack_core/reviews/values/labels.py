"""Ratings in words: the usual satisfaction and quality labels, and their order."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_FEELINGS = {  # each with its opposite
    "satisfied": "dissatisfied",
    "likely": "unlikely",
    "agree": "disagree",
    "happy": "unhappy",
    "positive": "negative",
    "pleased": "displeased",
    "easy": "difficult",
    "helpful": "unhelpful",
    "good": "bad",
}
_STRONG, _MILD = "extremely|very|strongly|completely|totally|highly", "somewhat|slightly|fairly|quite|rather|a little"
_MIDDLE = r"neutral|neither \w+ n?or \w+|undecided|mixed|indifferent|ok|okay|average"


@dataclass(frozen=True)
class Ladder:
    """A name for each level, worst first, and a pattern for the labels that belong to it."""

    names: tuple[str, ...]
    patterns: tuple[str, ...]

    def level(self, label: str) -> int | None:
        """Counting from 1."""
        return next((at for at, pattern in enumerate(self.patterns, 1) if re.fullmatch(pattern, label)), None)


def _ladder(*levels: str) -> Ladder:
    return Ladder(tuple(level.split("|")[0].capitalize() for level in levels), levels)


def _feeling_ladders(good: str, bad: str) -> list[Ladder]:
    low = f"({bad}|un{good}|not {good})"

    def sides(*degrees: tuple[str, str]) -> Ladder:
        names = [*(f"{name} {bad}" for name, _ in degrees), "neutral", *(f"{name} {good}" for name, _ in degrees[::-1])]
        patterns = [*(how + low for _, how in degrees), _MIDDLE, *(how + good for _, how in degrees[::-1])]
        return Ladder(tuple(name.strip().capitalize() for name in names), tuple(patterns))

    return [
        sides(("very", f"({_STRONG}) "), ("", f"(({_MILD}|moderately|mostly) )?")),
        sides(("very", f"({_STRONG}) "), ("", "(moderately |mostly )?"), ("slightly", f"({_MILD}) ")),
        sides(("extremely", "(extremely|completely) "), ("very", "very "), ("somewhat", f"(({_MILD}) )?")),
        _ladder(
            f"not at all {good}|not {good}( at all)?",
            f"slightly {good}|not (so|very|too) {good}",
            f"moderately {good}|((somewhat|fairly) )?{good}",
            f"very {good}",
            f"extremely {good}|completely {good}",
        ),
    ]


_WORST, _POOR = "terrible|very poor|very bad|awful|horrible|unacceptable", "poor|bad|below average"
_FAIR, _BEST = "average|fair|ok|okay|neutral|satisfactory|acceptable|so so", "excellent|outstanding|amazing|exceptional"
_LADDERS = (
    _ladder(_WORST, _POOR, _FAIR, "good|very good|above average|great", f"{_BEST}|superb"),
    _ladder(_WORST, _POOR, _FAIR, "good", "very good|great"),
    _ladder(f"poor|bad|{_WORST}", _FAIR, "good", "very good|great", _BEST),
    _ladder(_POOR, "fair", "average|ok|okay", "good|very good", _BEST),
    _ladder("bad", "poor", "average", "great|good", "excellent"),
    _ladder(_WORST, _POOR, _FAIR, "good", "very good|great", _BEST),
    _ladder("hated it|hate it", "disliked it|did ?n[o ]?t like it", "it was ok(ay)?", "liked it|like it", "loved? it"),
    _ladder("did not like it", "it was ok(ay)?", "liked it", "really liked it", "it was amazing"),
    _ladder("detractor", "passive", "promoter"),
    _ladder("no|false|not recommended|thumbs down|dislike|👎", "yes|true|recommended|thumbs up|like|👍"),
    *(ladder for feeling in _FEELINGS.items() for ladder in _feeling_ladders(*feeling)),
)
_SHORT_LADDERS = (  # only where every level is in use, since they are also parts of the longer ones
    _ladder("negative", "positive"),
    _ladder("negative", "neutral|mixed", "positive"),
    _ladder("bad", "good"),
    _ladder("bad|poor", _FAIR, "good"),
    _ladder("poor", "fair", "good", "excellent"),
    _ladder("dissatisfied|unsatisfied", "neutral", "satisfied"),
)


def plain_label(cell: str) -> str:
    return " ".join(re.sub(r"[_\-.,!'’]", " ", cell.casefold()).split())


def is_known(label: str) -> bool:
    return len(label) < 50 and any(ladder.level(label) for ladder in _LADDERS)


def ladder_for(labels: Collection[str]) -> Ladder | None:
    """The first ladder that gives each of these plain labels a level of its own.

    >>> ladder_for(["poor", "excellent", "very good", "good"]).names
    ('Poor', 'Average', 'Good', 'Very good', 'Excellent')
    """
    for ladder in (*(short for short in _SHORT_LADDERS if len(short.names) == len(labels)), *_LADDERS):
        levels = {ladder.level(label) for label in labels}
        if None not in levels and len(levels) == len(labels):
            return ladder
    return None
