"""The jobs that train, choose and check a project's model."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from startrack_core.errors import StarTrackError
from startrack_core.learning.rater import StarRater
from startrack_core.progress import Progress, portion
from startrack_core.projects import library
from startrack_core.projects.contents import Model, now
from startrack_core.projects.predictions import with_model
from startrack_core.projects.project import Project
from startrack_core.projects.run import Run
from startrack_core.reviews.wording import counted

SUFFIX = ".startrack"


def train(run: Run, files: list[dict[str, Any]] | None = None, **settings: Any) -> None:
    """`settings` are those of `StarRater`. A file that comes with the job is the analyst's own appraisal lexicon."""
    train_model(run, settings, run.progress, appraisal=files[0] if files else None)


def train_model(
    run: Run, settings: dict[str, Any], progress: Progress, said: str = "", appraisal: dict[str, Any] | None = None
) -> None:
    """Learn from the stars that count now, corrections included. The model before stays until this one is saved."""
    snapshot = run.snapshot()
    table = snapshot.table
    lexicon = {"appraisal_file": str(run.job.folder / appraisal["copy"])} if appraisal else {}
    rater = StarRater(scale=snapshot.scale, **settings | lexicon)
    rater.fit(table, table["known_stars"].to_numpy(), progress=portion(progress, 0, 0.7))
    model = Model(
        file=run.project.files.add(rater.save, SUFFIX),
        method=rater.method,
        settings=settings | ({"appraisal_file": appraisal["name"]} if appraisal else {}),
        trained=now(),
        reviews=len(rater.held_out_),
        learned_from_queue=not np.array_equal(snapshot.truth, table["known_stars"], equal_nan=True),
        lessons=snapshot.lessons,
    )
    message = f"{said} Trained a model on {counted(model.reviews, 'review')}.".strip()
    run.save(with_model(run.project, run.project.contents(), model, portion(progress, 0.7, 1)), message=message)


def use_model(
    run: Run, model: str | None = None, source: str | None = None, files: list[dict[str, Any]] | None = None
) -> None:
    """Rate the reviews with an earlier model, with one of the project `source`, or with a model file."""
    run.progress("Opening the model", 0)
    project, contents = run.project, run.project.contents()
    if files:
        path = run.job.folder / files[0]["copy"]
        rater = _opened(path, files[0]["name"])
        chosen = Model(_copied(project, path), rater.method, {}, now(), len(rater.held_out_), origin=files[0]["name"])
    elif source in (None, project.id):
        chosen = _found(project, model)
    else:
        other = library.open_project(str(source))
        chosen = _found(other, model)
        _copied(project, other.files.checked(chosen.file, f"the model of “{other.name}”"))
        chosen = replace(chosen, origin=other.name, lessons=None, predictions_file=None, predictions_scale=None)
    chosen = next((own for own in contents.models if own.id == chosen.id), chosen)
    run.save(with_model(project, contents, chosen, run.progress), message="The chosen model is now in use.")


def remove_model(run: Run, model: str) -> None:
    """Delete a saved model. If it was in use, the project is left with none."""
    contents, removed = run.project.contents(), _found(run.project, model)
    models = tuple(each for each in contents.models if each != removed)
    in_use = None if contents.model_id == model else contents.model_id
    run.save(replace(contents, models=models, model_id=in_use), message="The model is deleted.")


def _found(project: Project, model_id: str | None) -> Model:
    """The model with this id; without an id, the one in use."""
    contents = project.contents()
    found = next((model for model in contents.models if model.id == (model_id or contents.model_id)), None)
    if found is None:
        raise StarTrackError(f"“{project.name}” has no such model. It may have been deleted, or not trained yet.")
    return found


def _opened(path: Path, name: str) -> StarRater:
    try:
        return StarRater.load(path)
    except StarTrackError as error:  # the analyst doesn't know the copy's name
        raise StarTrackError(str(error).replace(str(path), name).replace(path.name, name)) from error


def _copied(project: Project, path: Path) -> str:
    return project.files.add(partial(shutil.copyfile, path), SUFFIX)
