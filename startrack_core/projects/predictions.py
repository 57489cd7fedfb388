"""Keeping a model's predictions row for row with the project's reviews."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import xxhash

from startrack_core.language.index import index_reviews
from startrack_core.language.lexicon_tables import ALL_LEXICONS, LexiconChoice
from startrack_core.language.lexicons import LEXICONS, read_appraisal
from startrack_core.progress import Progress, portion
from startrack_core.projects.contents import Contents, Model, Reviews
from startrack_core.projects.faults import Damaged
from startrack_core.projects.loading import add_frame, load_rater, read_frame
from startrack_core.projects.project import Project
from startrack_core.reviews.scale import Scale
from startrack_core.reviews.schema import TEXT_FIELDS

_HASH_BATCH = 20_000


def with_model(project: Project, contents: Contents, model: Model, progress: Progress) -> Contents:
    """`contents` with `model` in use and every review rated by it."""
    reviews = contents.reviews
    if reviews is not None:
        if not reviews.has_ratings:
            reviews = replace(reviews, scale=asdict(load_rater(project, model.file).scale_))
        reviews = _with_lexicons_of(project, reviews, model, portion(progress, 0, 0.2))
        texts = read_frame(project, reviews.table_file, "the reviews", columns=list(TEXT_FIELDS))
        scale = Scale(**reviews.scale)
        predictions_file = add_frame(project, _rated(project, model, texts, scale, portion(progress, 0.2, 1)))
        model = replace(model, predictions_file=predictions_file, predictions_scale=list(scale.levels))
    others = tuple(other for other in contents.models if other.id != model.id)
    models = tuple(sorted((*others, model), key=lambda each: each.trained))
    return replace(contents, reviews=reviews, models=models, model_id=model.id)


def _with_lexicons_of(project: Project, reviews: Reviews, model: Model, progress: Progress) -> Reviews:
    """Star drivers and the tone follow the model: a lexicon that is switched off there is off here too."""
    settings = load_rater(project, model.file).settings_
    chosen = tuple(name for name in LEXICONS if name in settings.lexicons)
    choice = LexiconChoice(chosen, None if settings.appraisal == read_appraisal() else settings.appraisal)
    digest = None if choice == ALL_LEXICONS else xxhash.xxh3_64_hexdigest(repr(choice).encode())
    if digest == reviews.lexicons_digest:
        return reviews
    table = read_frame(project, reviews.table_file, "the reviews")
    index = index_reviews(table, progress, choice)
    table_file, index_file = add_frame(project, table.assign(tone=index.tone)), project.files.add(index.save, ".npz")
    return replace(reviews, table_file=table_file, index_file=index_file, lexicons_digest=digest)


def _rated(project: Project, model: Model, texts: pd.DataFrame, scale: Scale, progress: Progress) -> pd.DataFrame:
    """Rate only the texts that this model has not rated before: for the deep method the rest would take hours."""
    hashes = _text_hashes(texts)
    parts = _earlier(project, model, scale)
    is_new = ~pd.Series(hashes).duplicated().to_numpy()
    if parts:
        is_new &= ~np.isin(hashes, parts[0]["text_hash"])
    if is_new.any():
        fresh = texts if is_new.all() else texts[is_new].reset_index(drop=True)
        ratings = load_rater(project, model.file).rate(fresh, progress=progress, scale=scale)
        parts.append(ratings.assign(text_hash=hashes[is_new]))
    return pd.concat(parts).set_index("text_hash").loc[hashes].reset_index()


def _earlier(project: Project, model: Model, scale: Scale) -> list[pd.DataFrame]:
    if model.predictions_file is None or model.predictions_scale != list(scale.levels):
        return []
    try:
        return [read_frame(project, model.predictions_file, "the predictions").drop_duplicates("text_hash")]
    except Damaged:
        return []


def _text_hashes(texts: pd.DataFrame) -> np.ndarray:
    # In batches, because hashing turns every text into a Python string.
    batches = (texts[start : start + _HASH_BATCH] for start in range(0, len(texts), _HASH_BATCH))
    return np.concatenate([pd.util.hash_pandas_object(batch, index=False, categorize=False) for batch in batches])
