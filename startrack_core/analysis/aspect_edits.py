"""The analyst's changes to the aspects: merged, renamed, ignored or brought back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from startrack_core.errors import StarTrackError

SETTING = "aspects"
LONGEST_NAME = 60


@dataclass(frozen=True)
class AspectEdits:
    """Edits by noun (in the singular), so that they outlast new files. Nouns that share a name are one aspect."""

    names: tuple[tuple[str, str], ...] = ()
    shown: tuple[tuple[str, bool], ...] = ()

    @classmethod
    def from_json(cls, saved: dict[str, Any] | None) -> "AspectEdits":
        saved = saved or {}
        return cls(tuple(saved.get("names", {}).items()), tuple(saved.get("shown", {}).items()))

    def to_json(self) -> dict[str, Any]:
        return {"names": dict(self.names), "shown": dict(self.shown)}

    def naming(self, nouns: Iterable[str], name: str) -> "AspectEdits":
        """Rename one aspect, or merge several."""
        if not name.strip():
            raise StarTrackError("Type a name for the aspect.")
        return replace(self, names=tuple((dict(self.names) | dict.fromkeys(nouns, name.strip())).items()))

    def showing(self, nouns: Iterable[str], shown: bool) -> "AspectEdits":
        """Ignore aspects, or bring them back."""
        return replace(self, shown=tuple((dict(self.shown) | dict.fromkeys(nouns, shown)).items()))

    def touches(self, nouns: Iterable[str]) -> bool:
        return self.without(nouns) != self

    def without(self, nouns: Iterable[str]) -> "AspectEdits":
        """Undo every edit of these nouns."""
        undone = set(nouns)
        return AspectEdits(
            tuple(edit for edit in self.names if edit[0] not in undone),
            tuple(edit for edit in self.shown if edit[0] not in undone),
        )
