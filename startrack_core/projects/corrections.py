"""The stars that the analyst gave, kept apart from the customers' own."""

import hashlib
from dataclasses import dataclass

from startrack_core.projects.contents import now
from startrack_core.projects.database import Records
from startrack_core.reviews.scale import Scale


@dataclass(frozen=True)
class Correction:
    stars: float
    from_queue: bool
    made: str


def add(records: Records, review_id: str, stars: float, scale: Scale, from_queue: bool) -> None:
    """Append to the history. The scale goes with it, because a later upload can change the project's."""
    number = records.get("project", "corrections made", 0) + 1
    entry = {"review": review_id, "stars": stars, "ends": [scale.low, scale.high], "queue": from_queue, "made": now()}
    records.put("project", "corrections made", number)
    records.put("correction", f"{number:09}", entry)


def undo(records: Records, review_id: str | None) -> str | None:
    """Take back the latest correction, of one review or of any, and say whose it was."""
    for number, entry in reversed(records.all("correction").items()):
        if review_id in (None, entry["review"]):
            records.remove("correction", number)
            return entry["review"]
    return None


def standing(records: Records, scale: Scale) -> dict[str, Correction]:
    """The latest correction of each review, on `scale`, oldest first."""
    latest: dict[str, Correction] = {}
    for entry in records.all("correction").values():
        stars = entry["stars"]
        if entry["ends"] != [scale.low, scale.high]:
            stars = float(Scale(entry["ends"]).convert(stars, to=scale))
        # A queue picks the hard reviews. Correcting one again elsewhere doesn't make it a fair sample.
        earlier = latest.pop(entry["review"], None)
        from_queue = entry["queue"] or (earlier is not None and earlier.from_queue)
        latest[entry["review"]] = Correction(stars, from_queue, entry["made"])
    return latest


def digest(counted: dict[str, float]) -> str:
    """Equal for the same stars on the same reviews, in whatever order they were given."""
    return hashlib.sha256(ascii(sorted(counted.items())).encode()).hexdigest()[:16]
