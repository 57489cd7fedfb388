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
from startrack_core.projects.snapshot import Snapshot
from startrack_core.reviews.wording import counted

SUFFIX = ".startrack"
_LEXICON = "appraisal_file"


def train(run: Run, files: list[dict[str, Any]] | None = None, **settings: Any) -> None:
    """`settings` are those of `StarRater`. A file that comes with the job is the analyst's own appraisal lexicon."""
    if files:
        _train(run, settings | {_LEXICON: files[0]["name"]}, run.job.folder / files[0]["copy"], run.progress)
    else:
        _train(run, settings, None, run.progress)


def train_again(run: Run, progress: Progress, said: str) -> None:
    """Train as the model in use was trained, so that a lexicon that was switched off stays off."""
    snapshot = run.snapshot()
    _train(run, snapshot.model.settings if snapshot.model else {}, own_lexicon(run, snapshot), progress, said)


def own_lexicon(run: Run, snapshot: Snapshot) -> Path | None:
    """The analyst's appraisal lexicon, which the model in use holds, as the file that training takes."""
    if not (snapshot.model and _LEXICON in snapshot.model.settings and snapshot.rater):
        return None
    path = run.job.folder / "appraisal.tsv"
    path.write_text(snapshot.rater.settings_.appraisal, encoding="utf-8", newline="")
    return path


def _train(run: Run, settings: dict[str, Any], lexicon: Path | None, progress: Progress, said: str = "") -> None:
    """Learn from the stars that count now, corrections included. The model before stays until this one is saved."""
    snapshot = run.snapshot()
    table = snapshot.table
    rater = StarRater(scale=snapshot.scale).set_params(**settings | {_LEXICON: lexicon})
    rater.fit(table, table["known_stars"].to_numpy(), progress=portion(progress, 0, 0.7))
    model = Model(
        file=run.project.files.add(rater.save, SUFFIX),
        method=rater.method,
        settings=settings,
        trained=now(),
        reviews=rater.n_reviews_,
        learned_from_queue=not np.array_equal(snapshot.truth, table["known_stars"], equal_nan=True),
        lessons=snapshot.lessons,
    )
    outcome = f"Trained a model on {counted(model.reviews, 'review')}." if model.reviews else "The model is ready."
    contents = with_model(run.project, run.project.contents(), model, portion(progress, 0.7, 1))
    run.save(contents, message=f"{said} {outcome}".strip())


def use_model(
    run: Run, model: str | None = None, source: str | None = None, files: list[dict[str, Any]] | None = None
) -> None:
    """Rate the reviews with an earlier model, with one of the project `source`, or with a model file."""
    run.progress("Opening the model", 0)
    project, contents = run.project, run.project.contents()
    if files:
        path = run.job.folder / files[0]["copy"]
        rater = StarRater.load(path)
        chosen = Model(_copied(project, path), rater.method, {}, now(), rater.n_reviews_, origin=files[0]["name"])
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


def _copied(project: Project, path: Path) -> str:
    return project.files.add(partial(shutil.copyfile, path), SUFFIX)
