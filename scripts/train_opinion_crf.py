"""Train the opinion-phrase CRF that StarTrack ships: python -m scripts.train_opinion_crf

It learns from the training file, and the dev file sets how likely a phrase must be. The test file is not opened.
"""

import tempfile
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pycrfsuite

from benchmarks.common import argument_parser
from benchmarks.opinion_spans import load_spans, span_scores
from startrack_core.language.compiled import Array
from startrack_core.language.inflection import with_inflections
from startrack_core.language.keys import KeyTable, word_keys
from startrack_core.language.opinions import CRF_FILE, LABELS, OpinionCRF, WordKinds, sentence_bounds, token_features
from startrack_core.language.tokens import Tokens

SETTINGS = {"c1": 0.1, "c2": 4.0, "max_iterations": 100, "feature.minfreq": 2, "feature.possible_transitions": True}
LEAST_PROBABILITIES = (0.15, 0.2, 0.25, 0.3, 0.35, 0.4)


def appraisal_kinds() -> WordKinds:
    """Each word's orientation and part of speech in the appraisal lexicon. The CRF keeps its own copy."""
    lexicon = with_inflections(pd.read_csv(CRF_FILE.with_name("appraisal.tsv"), sep="\t", keep_default_na=False))
    lexicon = lexicon.drop_duplicates("word")
    kinds = lexicon.groupby(["orientation", "pos"]).ngroup().to_numpy() + 1
    return WordKinds(KeyTable(word_keys(lexicon["word"].tolist())), np.append(kinds, 0).astype(np.uint8))


def iob2_labels(tokens: Tokens, phrases: pd.DataFrame) -> Array:
    """Each token's position in LABELS. Of two phrases that overlap, the first is kept."""
    labels = np.zeros(len(tokens.words), int)
    for passage, start, end, polarity in phrases.itertuples(index=False):
        own = np.arange(*tokens.bounds[passage : passage + 2])
        inside = own[(tokens.places[own, 1] > start) & (tokens.places[own, 0] < end)]
        if len(inside) and not labels[inside].any():
            begins = tokens.opens_sentence[inside] | (inside == inside[0])
            labels[inside] = 2 + 2 * polarity - begins
    return labels


def train(tokens: Tokens, phrases: pd.DataFrame, kinds: WordKinds) -> OpinionCRF:
    keys, features = np.unique(np.column_stack(list(token_features(tokens, kinds))), return_inverse=True)
    labels = iob2_labels(tokens, phrases)
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for start, stop in pairwise(sentence_bounds(tokens)):
        trainer.append(features[start:stop].astype(str).tolist(), labels[start:stop].astype(str).tolist())
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "model.crfsuite")
        trainer.train(path)
        with pycrfsuite.Tagger().open(path) as tagger:
            learned = tagger.info()
    weights = _as_array(learned.state_features, len(keys))
    used = weights.any(axis=1)
    transitions = _as_array(learned.transitions, len(LABELS))
    return OpinionCRF(kinds, KeyTable(keys[used]), weights[used].astype(np.float32), transitions, 0.5)


def _as_array(weights: dict[tuple[str, str], float], n_rows: int) -> Array:
    array = np.zeros((n_rows, len(LABELS)))
    for (row, label), weight in weights.items():
        array[int(row), int(label)] = weight
    return array


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    crf, dev = train(*load_spans(data, "train"), appraisal_kinds()), load_spans(data, "dev")
    candidates = [replace(crf, least_probability=least) for least in LEAST_PROBABILITIES]
    best = max(candidates, key=lambda candidate: span_scores(candidate, *dev)["F1"])
    best.save(CRF_FILE)
    print(f"Saved {len(best.features):,} features, reporting phrases from probability {best.least_probability}.")
    print("On the dev file:", span_scores(OpinionCRF.load(CRF_FILE), *dev))


if __name__ == "__main__":
    main()
