"""One saved project. Quick changes are made here; those that take time are jobs."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from startrack_core.analysis import aspect_edits
from startrack_core.analysis.aspect_edits import AspectEdits
from startrack_core.errors import StarTrackError
from startrack_core.projects import corrections, data_files
from startrack_core.projects.contents import Contents
from startrack_core.projects.database import Records, transaction
from startrack_core.reviews.scale import Scale

if TYPE_CHECKING:
    from startrack_core.projects.results import Result
    from startrack_core.projects.snapshot import Snapshot
    from startrack_core.reviews.choices import Choices

LONGEST_NAME = 120
OVERRIDE = "override"
MERGES = "merges"


@dataclass(frozen=True)
class Project:
    """A handle that holds no state, so tabs, threads and workers can each have one."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def files(self) -> data_files.DataFiles:
        return data_files.DataFiles(self.folder / data_files.FOLDER_NAME)

    @property
    def name(self) -> str:
        return self._get("project", "name")

    def rename(self, name: str) -> None:
        """Names stay distinct, because they are all that tells projects apart in the dashboard."""
        from startrack_core.projects.library import list_projects  # which imports this module

        name = checked_name(name)
        if any(other.name == name and other.id != self.id for other in list_projects()):
            raise StarTrackError(f"There is already a project called “{name}”. Choose another name.")
        with self.changing() as records:
            records.put("project", "name", name)

    def version(self) -> str:
        """A cheap token that changes whenever anything shown does. No two projects share one."""
        return self._get("project", "revision")

    def contents(self) -> Contents:
        with transaction(self.folder) as records:
            return contents_in(records)

    def snapshot(self) -> "Snapshot | None":
        """The reviews with their predictions and corrections as they are now; None before the first upload."""
        from startrack_core.projects.loading import load_snapshot  # pandas, which listing projects can do without

        return load_snapshot(self)

    def model_file(self) -> Path:
        """The model in use, as the one file that the commands take."""
        model = self.contents().model
        if model is None:
            raise StarTrackError("This project has no model yet. Train one first.")
        return self.files.checked(model.file, "the model")

    def result(self, name: str) -> "Result | None":
        """The last outcome of an experiment."""
        from startrack_core.projects.results import load_result

        return load_result(self, name)

    def setting(self, name: str, default: Any = None) -> Any:
        return self._get("setting", name, default)

    def set_setting(self, name: str, value: Any) -> None:
        """Save anything that JSON can hold."""
        if value != self.setting(name):
            with self.changing() as records:
                records.put("setting", name, value)

    def remembered_choices(self, signature: str) -> "Choices | None":
        """How the analyst wanted the last file of this layout read."""
        from startrack_core.reviews.choices import Choices

        saved = self._get("choices", signature)
        return saved and Choices.from_json(saved)

    def remember_choices(self, signature: str, choices: "Choices") -> None:
        with transaction(self.folder, write=True) as records:
            records.put("choices", signature, choices.to_json())

    def merges(self) -> dict[str, str]:
        """For each merged product, the name that it now goes by."""
        return self.setting(MERGES, {})

    def merge_products(self, names: Iterable[str], into: str) -> None:
        if not into.strip():
            raise StarTrackError("Give the merged product a name.")
        merged = set(names)
        with self.changing() as records:
            merges = records.get("setting", MERGES, {})
            into = into if into in merged else merges.get(into, into)
            merges = dict.fromkeys(merged, into) | {
                name: into if name in merged or target in merged else target for name, target in merges.items()
            }
            records.put("setting", MERGES, {name: target for name, target in merges.items() if name != target})

    def unmerge_product(self, name: str) -> None:
        """Give a merged product its own name back."""
        with self.changing() as records:
            merges = records.get("setting", MERGES, {})
            merges.pop(name, None)
            records.put("setting", MERGES, merges)

    def aspect_edits(self) -> AspectEdits:
        return AspectEdits.from_json(self.setting(aspect_edits.SETTING))

    def edit_aspects(self, edit: Callable[[AspectEdits], AspectEdits]) -> None:
        """Apply `edit` to the edits as they are saved now, so that another tab's are kept."""
        with self.changing() as records:
            saved = AspectEdits.from_json(records.get("setting", aspect_edits.SETTING))
            records.put("setting", aspect_edits.SETTING, edit(saved).to_json())

    def correct(self, review_id: str, stars: float, *, from_queue: bool = False) -> None:
        """Give a review the analyst's own stars. Those picked `from_queue` never count as truth."""
        with self.changing() as records:
            scale = scale_in(records)
            if scale is None:
                raise StarTrackError("This project has no reviews to correct.")
            if not scale.low <= stars <= scale.high:
                raise StarTrackError(f"Stars in this project run from {scale.low:g} to {scale.high:g}.")
            corrections.add(records, str(review_id), float(stars), scale, bool(from_queue))

    def undo_correction(self, review_id: str | None = None) -> str | None:
        """Take back one review's latest correction, or the latest of all. Returns the review's id."""
        with self.changing() as records:
            return corrections.undo(records, review_id)

    def corrections(self) -> dict[str, corrections.Correction]:
        with transaction(self.folder) as records:
            scale = scale_in(records)
            return corrections.standing(records, scale) if scale else {}

    @property
    def overrides_customers(self) -> bool:
        """Whether a correction counts even where the customer gave stars."""
        return self.setting(OVERRIDE, False)

    def set_override(self, on: bool) -> None:
        self.set_setting(OVERRIDE, bool(on))

    @contextmanager
    def changing(self) -> Iterator[Records]:
        """A transaction that changes what the pages show."""
        with transaction(self.folder, write=True) as records:
            yield records
            records.mark_changed()

    def _get(self, kind: str, name: str, default: Any = None) -> Any:
        with transaction(self.folder) as records:
            return records.get(kind, name, default)


def contents_in(records: Records) -> Contents:
    return Contents.from_json(records.get("project", "contents"))


def scale_in(records: Records) -> Scale | None:
    reviews = contents_in(records).reviews
    return Scale(**reviews.scale) if reviews else None


def checked_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise StarTrackError("Give the project a name.")
    if len(name) > LONGEST_NAME:
        raise StarTrackError(f"A project's name can have at most {LONGEST_NAME} characters.")
    return name
