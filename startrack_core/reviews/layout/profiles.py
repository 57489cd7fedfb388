"""What a column's values suggest, from a sample of its filled cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from startrack_core.reviews.layout.names import plain_name
from startrack_core.reviews.values.dates import day_texts, read_day
from startrack_core.reviews.values.labels import is_known, plain_label
from startrack_core.reviews.values.ratings import is_unrated, written_rating

_EMAIL = re.compile(r"(.{0,60}<|mailto:)?[^\s@]{1,64}@[^\s@]{1,200}\.\w{2,}>?([,;] ?\S+@\S+)*")
_IP = re.compile(r"(\d{1,3}\.){3}[\dx*]{1,3}(:\d+)?|(?=.*::|(.*:){7})[0-9a-fA-F:.]{3,45}")
_PERSONAL_NAME = re.compile(r"(.* )?(e ?mail|mail|ip)( ?addr(ess)?)?")
_NOT_WORDS = re.compile(r"https?://\S+|[\[{].*[\]}]|[\x00-@\[-`{-\x7f€£¥★☆–—]*|(?i:true|false|yes|no)", re.DOTALL)
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]")  # Thai, Japanese and Chinese


@dataclass(frozen=True)
class Profile:
    """Each share is of the cells that hold a value."""

    name: str
    sample: list[str]

    @cached_property
    def cells(self) -> list[str]:
        return [cell[:400] for cell in self.sample if not is_unrated(cell[:400])]

    def share(self, test: Callable[[str], object]) -> float:
        passed = {cell for cell in set(self.cells) if test(cell)}
        return sum(cell in passed for cell in self.cells) / max(len(self.cells), 1)

    @cached_property
    def distinct(self) -> float:
        return len(set(self.cells)) / max(len(self.cells), 1)

    @cached_property
    def words(self) -> float:
        """The mean number of them in a cell."""
        count = sum(len(cell.split()) + len(_UNSPACED.findall(cell)) / 2 for cell in self.cells)
        return count / max(len(self.cells), 1)

    @cached_property
    def wordy(self) -> float:
        return self.share(lambda cell: not _NOT_WORDS.fullmatch(cell))

    @cached_property
    def numeric(self) -> float:
        return self.share(lambda cell: re.fullmatch(r"[-+]?[\d.,]+", cell))

    @cached_property
    def ratings(self) -> float:
        return self.share(lambda cell: (rating := written_rating(cell)) and abs(rating.value) <= 100)

    @cached_property
    def labels(self) -> float:
        return self.share(lambda cell: is_known(plain_label(cell))) if len(set(self.cells)) <= 40 else 0

    @cached_property
    def dates(self) -> float:
        texts = day_texts(pd.Series(self.cells[:60], dtype="str")).tolist()
        return sum(len(text) < 90 and any(read_day(text)) for text in texts) / max(len(texts), 1)

    @cached_property
    def is_prose(self) -> bool:
        varied = self.distinct >= 0.5 or self.words >= 8
        return self.words >= 4 and varied and self.wordy > 0.7 and self.dates < 0.5 and self.ratings < 0.5

    @cached_property
    def is_personal(self) -> bool:
        """Whether it holds e-mail or IP addresses."""
        name = plain_name(self.name)
        if _PERSONAL_NAME.fullmatch(name) and len(name.split()) <= 4 and (self.wordy or not self.cells):
            return not self.is_prose
        is_version = re.search(r"version|build|firmware|release|\b(os|app)\b", name)
        return self.share(lambda cell: _EMAIL.fullmatch(cell) or (not is_version and _IP.fullmatch(cell))) >= 0.3
