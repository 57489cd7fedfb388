"""What the analyst can decide about a file, and the questions that ask for a decision."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from startrack_core.errors import StarTrackError

ROLES = {
    "text": "Review text",
    "title": "Title",
    "pros": "Pros",
    "cons": "Cons",
    "rating": "Rating",
    "product": "Product",
    "product_id": "Product id",
    "date": "Date",
    "author": "Author",
    "id": "Review id",
    "status": "Moderation status",
}
DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
ZEROS_UNRATED, ZEROS_LOWEST = "unrated", "lowest"
NO_HEADER = 0


@dataclass(frozen=True)
class Choices:
    """Overrides for the reader's guesses. Whatever is left out is guessed.

    `roles` maps a key of `ROLES` to a column's name, or to None for "this file has none". `header_row` counts
    from 1, and 0 means no header. `scale` is the lowest and highest rating, and `labels` run from worst to best.
    `date_order` settles only what the dates themselves leave open.
    """

    sheet: str | None = None
    header_row: int | None = None
    roles: Mapping[str, str | None] = field(default_factory=dict)
    date_order: str | None = None
    scale: tuple[float, float] | None = None
    labels: tuple[str, ...] | None = None
    zeros: str | None = None
    keep_personal: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "scale", tuple(map(float, self.scale)) if self.scale else None)
        object.__setattr__(self, "labels", tuple(self.labels) if self.labels else None)
        if unknown := set(self.roles) - set(ROLES):
            raise StarTrackError(f"There is no column role “{unknown.pop()}”. The roles are: {', '.join(ROLES)}.")
        if self.date_order not in (None, DAY_FIRST, MONTH_FIRST):
            raise StarTrackError(f"The date order must be {DAY_FIRST} or {MONTH_FIRST}.")
        if self.zeros not in (None, ZEROS_UNRATED, ZEROS_LOWEST):
            raise StarTrackError(f"Zeros must be {ZEROS_UNRATED} or {ZEROS_LOWEST}.")
        if self.scale and not (len(self.scale) == 2 and -1e6 <= self.scale[0] < self.scale[1] <= 1e6):
            raise StarTrackError("A scale is its lowest rating and then its highest, such as 1-5 or 0-10.")
        if self.labels and len({label.casefold() for label in self.labels if label}) < max(len(self.labels), 2):
            raise StarTrackError("Give at least two labels, from worst to best, and each only once.")
        if self.header_row is not None and self.header_row < 0:
            raise StarTrackError("The header row counts from 1; give 0 for a file with no header.")

    def with_role(self, role: str, name: str | None) -> "Choices":
        """Give a role to another column, or to none. What was said about the old column goes."""
        roles = {other: given for other, given in self.roles.items() if given is None or given != name}
        changed = replace(self, roles=roles | {role: name})
        return replace(changed, scale=None, labels=None, zeros=None) if role == "rating" else changed

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Choices":
        return cls(**saved)


class Question(StarTrackError):
    """The file can be read in more than one way, and only the analyst knows which is right.

    `choice` is the field of `Choices` that settles it, and `options` maps each answer in words to that field's
    value. A question about `labels` lists them instead, to be put in order. `hint` is for the command line.
    """

    def __init__(
        self,
        prompt: str,
        hint: str = "",
        choice: str = "",
        options: Mapping[str, Any] | None = None,
        labels: Sequence[str] = (),
    ) -> None:
        super().__init__(f"{prompt} {hint}".strip())
        self.prompt, self.choice, self.options, self.labels = prompt, choice, dict(options or {}), tuple(labels)
