"""The list of what a project holds: uploads, models and the results worked out from them."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any


def now() -> str:
    """Local time with its offset, as ISO text."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Upload:
    """One of the analyst's files, as it was understood. The file itself is not kept."""

    id: str
    name: str
    rows: int
    added: str
    reading: dict[str, Any]
    rows_file: str
    original_file: str

    @property
    def notes(self) -> list[str]:
        return self.reading["notes"]

    @property
    def columns(self) -> list[str]:
        return self.reading["columns"]


@dataclass(frozen=True)
class Lessons:
    """A digest of the stars that training would learn from now, to tell when a model is behind."""

    ratings: str
    rated: int
    corrections: str


@dataclass(frozen=True)
class Model:
    """A trained model. `origin` names the project or file that it came from, if it was not trained here."""

    file: str
    method: str
    settings: dict[str, Any]
    trained: str
    reviews: int
    learned_from_queue: bool = False
    lessons: Lessons | None = None
    origin: str | None = None
    predictions_file: str | None = None
    predictions_scale: list[float] | None = None

    @property
    def id(self) -> str:
        return self.file.partition(".")[0]


@dataclass(frozen=True)
class Reviews:
    """All uploads combined. It can always be made again from them."""

    count: int
    rated: int
    has_ratings: bool
    ratings_digest: str
    scale: dict[str, Any]
    warnings: list[str]
    notes: list[str]
    table_file: str
    left_out_file: str
    index_file: str
    lexicons_digest: str | None = None  # of those that made the index and the tone, if not all the bundled ones


@dataclass(frozen=True)
class Contents:
    """`model_id` is the model in use; its predictions are row for row those of `reviews`."""

    uploads: tuple[Upload, ...] = ()
    reviews: Reviews | None = None
    models: tuple[Model, ...] = ()
    model_id: str | None = None

    @property
    def model(self) -> Model | None:
        return next((model for model in self.models if model.id == self.model_id), None)

    @property
    def count(self) -> int:
        return self.reviews.count if self.reviews else 0

    def files(self) -> set[str]:
        parts = [*self.uploads, *self.models, *([self.reviews] if self.reviews else [])]
        return {name for part in parts for key, name in vars(part).items() if key.endswith("file") and name}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Contents":
        return cls(
            tuple(Upload(**upload) for upload in saved["uploads"]),
            saved["reviews"] and Reviews(**saved["reviews"]),
            tuple(
                Model(**model | {"lessons": model["lessons"] and Lessons(**model["lessons"])})
                for model in saved["models"]
            ),
            saved["model_id"],
        )
