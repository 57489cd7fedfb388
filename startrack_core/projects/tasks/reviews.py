"""The jobs that change which reviews a project holds."""

from dataclasses import replace
from typing import Any

from startrack_core.errors import StarTrackError
from startrack_core.progress import Progress, portion
from startrack_core.projects import uploads
from startrack_core.projects.contents import Contents, Upload
from startrack_core.projects.job import jobs_in
from startrack_core.projects.library import numbered
from startrack_core.projects.predictions import with_model
from startrack_core.projects.project import Project
from startrack_core.projects.run import Run
from startrack_core.reviews.choices import Choices
from startrack_core.reviews.reading import FileReading, read_file
from startrack_core.reviews.wording import counted


def read_copy(run: Run, file: dict[str, Any], progress: Progress) -> FileReading:
    choices = file["choices"] and Choices.from_json(file["choices"])
    return read_file(run.job.folder / file["copy"], choices, name=file["name"], progress=progress)


def import_files(run: Run, files: list[dict[str, Any]], train: bool = False) -> None:
    """Add files, all or none, and rate them with the model in use. With `train`, go on to train a new one."""
    progress = portion(run.progress, 0, 0.5 if train else 1)
    before = run.project.contents()
    held = _with_files(run, files, before.uploads, portion(progress, 0, 0.3))
    after = _rebuilt(run.project, replace(before, uploads=held), portion(progress, 0.3, 1), settled=False)
    if after.reviews is None:
        raise StarTrackError("Nothing was added: every row is rejected, spam, unreadable or too long.")
    message = _news(before, after)
    run.save(after, message=message, last=not train)
    if train:
        from startrack_core.projects.tasks.models import train_again  # scikit-learn, which adding alone can do without

        try:
            train_again(run, portion(run.progress, 0.5, 1), message)
        except StarTrackError as error:
            run.save(message=f"{message} No model was trained. {error}", not_trained=str(error))


def remove_upload(run: Run, upload: str) -> None:
    """Take a file back, and with it the workbooks and checks that were made from its reviews."""
    before = run.project.contents()
    removed = next((each for each in before.uploads if each.id == upload), None)
    if removed is None:
        raise StarTrackError("That file is no longer in the project.")
    left = tuple(each for each in before.uploads if each is not removed)
    after = _rebuilt(run.project, replace(before, uploads=left), run.progress)
    with run.saving(after, message=f"Removed “{removed.name}”.") as records:
        for name in records.all("result"):
            records.remove("result", name)
        for job in jobs_in(records, run.project.folder).values():
            if job.kind in ("workbook", "experiment"):
                records.remove("job", job.id)


def repair(run: Run) -> None:
    """Make again whatever can be worked out, and name what cannot."""
    before, is_sound = run.project.contents(), run.project.files.is_sound
    run.progress("Checking the files", 0)
    sound = replace(
        before,
        uploads=tuple(each for each in before.uploads if is_sound(each.rows_file) and is_sound(each.original_file)),
        models=tuple(
            model if is_sound(model.predictions_file or "") else replace(model, predictions_file=None)
            for model in before.models
            if is_sound(model.file)
        ),
    )
    sentences = ["The project is repaired."]
    sentences += [f"“{each.name}” was damaged: add it again." for each in before.uploads if each not in sound.uploads]
    if len(sound.models) < len(before.models):
        sentences.append("A saved model was damaged and has been removed: train again.")
    run.save(_rebuilt(run.project, sound, run.progress), message=" ".join(sentences))


def _news(before: Contents, after: Contents) -> str:
    if after.count > before.count:
        return f"Added {counted(after.count - before.count, 'review')}."
    starred = after.reviews.rated - before.reviews.rated if after.reviews and before.reviews else 0
    return "No new reviews were found." + f" Added stars to {counted(starred, 'review')}." * (starred > 0)


def _with_files(
    run: Run, files: list[dict[str, Any]], earlier: tuple[Upload, ...], progress: Progress
) -> tuple[Upload, ...]:
    new = {uploads.upload_id(file): file for file in files}
    held = {upload.id: upload for upload in earlier}
    review_ids = [uploads.stored_ids(run.project, upload) for upload in earlier if upload.id not in new]
    for position, (identity, file) in enumerate(new.items()):
        reading = read_copy(run, file, portion(progress, position / len(new), (position + 1) / len(new)))
        review_ids.append(uploads.counted_ids(reading.rows))
        uploads.check_room(review_ids)
        name = (
            held[identity].name if identity in held else numbered(file["name"], {each.name for each in held.values()})
        )
        held[identity] = uploads.keep(run.project, reading, identity, name)
    return tuple(held.values())


def _rebuilt(project: Project, contents: Contents, progress: Progress, *, settled: bool = True) -> Contents:
    """`contents` with all that follows from its uploads made anew."""
    if not contents.uploads:
        return replace(contents, reviews=None)
    progress("Combining the files", 0)
    halfway = 0.6 if contents.model else 1
    combined = uploads.combined(project, contents.uploads, settled=settled)
    if combined.table.empty:
        return replace(contents, reviews=None)
    reviews = uploads.derive_reviews(project, combined, portion(progress, 0.1, halfway))
    del combined  # rating reads the texts again
    contents = replace(contents, reviews=reviews)
    return with_model(project, contents, contents.model, portion(progress, halfway, 1)) if contents.model else contents
