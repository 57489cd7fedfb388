"""The other fast raters that an analyst could pick. Each goes from raw text to stars."""

import os
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

from startrack_core.reviews.scale import Scale


class Peer(Protocol):
    def fit(self, texts: Sequence[str], stars: ArrayLike) -> Self: ...

    def predict(self, texts: Sequence[str]) -> NDArray[np.float64]: ...


def tfidf() -> TfidfVectorizer:
    return TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)


class TfidfPeer:
    """A scikit-learn model on the tf-idf of words and word pairs; a regressor's answer is rounded to a level."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, texts: Sequence[str], stars: ArrayLike) -> Self:
        self.levels_, positions = np.unique(np.asarray(stars, dtype=float), return_inverse=True)
        self.vectorizer_ = tfidf()
        targets = np.asarray(stars) if isinstance(self.model, Ridge) else positions
        self.model.fit(self.vectorizer_.fit_transform(texts), targets)
        return self

    def predict(self, texts: Sequence[str]) -> NDArray[np.float64]:
        answers = self.model.predict(self.vectorizer_.transform(texts))
        return self.levels_[Scale(tuple(self.levels_)).nearest(answers) if isinstance(self.model, Ridge) else answers]


class FastTextPeer:
    """fastText with bigrams, 10 dimensions and 25 epochs, on every core. Its threads race, so runs differ a little."""

    def fit(self, texts: Sequence[str], stars: ArrayLike) -> Self:
        import fasttext

        examples = (f"__label__{star} {line}\n" for star, line in zip(np.asarray(stars), _lines(texts), strict=True))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "train.txt"
            path.write_text("".join(examples), encoding="utf-8")
            self.model_ = fasttext.train_supervised(
                str(path), wordNgrams=2, dim=10, epoch=25, lr=0.5, thread=os.cpu_count(), verbose=0
            )
        return self

    def predict(self, texts: Sequence[str]) -> NDArray[np.float64]:
        # A list, never one string: that path is slower, and fails under NumPy 2.
        labels, _ = self.model_.predict(_lines(texts))
        return np.array([float(label.removeprefix("__label__")) for (label,) in labels])


def _lines(texts: Sequence[str]) -> list[str]:
    """fastText splits at spaces only. This is its tutorial's clean-up, in compiled code so that timings are fair."""
    lines = pc.replace_substring(pc.utf8_lower(pa.array(texts, pa.large_string())), "\n", " ")
    for mark in ".!?,'/()":
        lines = pc.replace_substring(lines, mark, f" {mark} ")
    return lines.to_pylist()


class VaderPeer:
    """VADER's compound score, cut where the training reviews get each level as often as they really have it."""

    def fit(self, texts: Sequence[str], stars: ArrayLike) -> Self:
        self.levels_, counts = np.unique(np.asarray(stars, dtype=float), return_counts=True)
        self.cuts_ = np.quantile([*map(_compound, texts)], np.cumsum(counts)[:-1] / counts.sum())
        return self

    def predict(self, texts: Sequence[str]) -> NDArray[np.float64]:
        return self.levels_[np.searchsorted(self.cuts_, [*map(_compound, texts)])]


@cache  # VADER is slow, and the accuracy benchmark asks it about the same reviews many times
def _compound(text: str) -> float:
    return float(_vader().polarity_scores(text)["compound"])


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


PEERS: dict[str, Callable[[], Peer]] = {
    "scikit-learn LinearSVC": lambda: TfidfPeer(LinearSVC(class_weight="balanced", random_state=0)),
    "scikit-learn logistic": lambda: TfidfPeer(LogisticRegression(class_weight="balanced", max_iter=300)),
    "scikit-learn ridge": lambda: TfidfPeer(Ridge()),
    "fastText": FastTextPeer,
    "VADER": VaderPeer,
}


def peer_stars(name: str, texts: list[str], stars: list[float], unseen: list[str]) -> NDArray[np.float64]:
    """Train one of `PEERS` and rate `unseen`."""
    return PEERS[name]().fit(texts, stars).predict(unseen)
