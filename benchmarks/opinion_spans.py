"""The annotated opinion spans as running text, and how well a CRF finds them."""

import gzip
import json
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa

from startrack_core.language.opinions import OpinionCRF
from startrack_core.language.tokens import Tokens, tokenize

_POLARITY = {"POS": 0, "NEG": 1, "NEU": 2}
_JOINS_THE_WORD_BEFORE = re.compile(r"['’/.-]\w|[.,!?:;)%]")


def load_spans(folder: Path, part: str) -> tuple[Tokens, pd.DataFrame]:
    """The reviews of "train", "dev" or "test", and their phrases: passage, start and end character, polarity.

    The files come split into tokens by other rules ("don 't"). They are joined up again, so that the
    CRF is trained and scored on what StarTrack's own tokeniser makes of a review.
    """
    texts, spans = [], []
    with gzip.open(folder / f"opinion-spans-{part}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for passage, review in enumerate(map(json.loads, lines)):
            text, places = "", []
            for token in review["tokens"]:
                text += token if _JOINS_THE_WORD_BEFORE.match(token) else f" {token}"
                places.append((len(text) - len(token), len(text)))
            texts.append(text)
            for opinion in review["opinions"]:
                first, stop = opinion["span"]
                spans.append((passage, places[first][0], places[stop - 1][1], _POLARITY[opinion["polarity"]]))
    phrases = pd.DataFrame(spans, columns=["passage", "start", "end", "polarity"])
    return tokenize(pa.array(texts, pa.large_string())), phrases.drop_duplicates(["passage", "start", "end"])


def span_scores(crf: OpinionCRF, tokens: Tokens, annotated: pd.DataFrame) -> dict[str, float]:
    """Exact-span precision, recall and F1, and how often the polarity of an exact match is right."""
    found = crf.phrases(tokens)
    found = found.assign(start=tokens.places[found["first"], 0], end=tokens.places[found["stop"] - 1, 1])
    matches = found.merge(annotated, on=["passage", "start", "end"], suffixes=("", "_annotated"))
    return {
        "precision": len(matches) / max(len(found), 1),
        "recall": len(matches) / len(annotated),
        "F1": 2 * len(matches) / (len(found) + len(annotated)),
        "polarity right": float((matches["polarity"] == matches["polarity_annotated"]).mean()),
    }
