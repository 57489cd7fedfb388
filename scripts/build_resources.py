"""Make the bundled tagger weights and SentiWordNet table from an unpacked `nltk_data` folder.

micromamba create -p nltk -c conda-forge nltk_data
python scripts/build_resources.py nltk/lib/nltk_data
"""

import argparse
import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from startrack_core.language.inflection import with_inflections
from startrack_core.language.tagger import TAGS, WEIGHTS_FILE

PARTS_OF_SPEECH = {"a": "adj", "r": "adv", "n": "noun", "v": "verb"}


def build_tagger(nltk_data: Path) -> None:
    source = nltk_data / "taggers/averaged_perceptron_tagger/averaged_perceptron_tagger.pickle"
    weights, dictionary, _ = pickle.loads(source.read_bytes())
    features, words = sorted(weights), sorted(dictionary)
    cells = [cell for feature in features for cell in sorted(weights[feature].items())]
    np.savez_compressed(
        WEIGHTS_FILE,
        features=np.frombuffer("\n".join(features).encode(), np.uint8),
        counts=np.array([len(weights[feature]) for feature in features], np.uint8),
        tags=np.array([TAGS.index(tag) for tag, _ in cells], np.uint8),
        thousandths=np.array([round(weight * 1000) for _, weight in cells], np.int32),
        words=np.frombuffer("\n".join(words).encode(), np.uint8),
        word_tags=np.array([TAGS.index(dictionary[word]) for word in words], np.uint8),
    )


def build_sentiwordnet(nltk_data: Path) -> None:
    """Average each word's senses, weighting sense i by 1 / i."""
    senses = []
    for line in (nltk_data / "corpora/sentiwordnet/SentiWordNet_3.0.0.txt").read_text("utf-8").splitlines():
        if line[:1] in PARTS_OF_SPEECH:
            pos, _, positive, negative, terms = line.split("\t")[:5]
            for word, sense in (term.split("#") for term in terms.split() if "_" not in term):
                weight = 1 / int(sense)
                senses.append((word, PARTS_OF_SPEECH[pos], weight * (float(positive) - float(negative)), weight))
    sums = pd.DataFrame(senses, columns=["word", "pos", "score", "weight"]).groupby(["word", "pos"]).sum()
    table = with_inflections((sums["score"] / sums["weight"]).round(3).rename("score").reset_index())
    # Phrases never rewrite their nouns, so a noun without a score is never asked for.
    table = table[(table["score"] != 0) | (table["pos"] != "noun")].sort_values(["word", "pos"])
    table.to_parquet(WEIGHTS_FILE.with_name("sentiwordnet.parquet"), index=False, compression="zstd")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("nltk_data", type=Path)
    folder = parser.parse_args().nltk_data
    build_tagger(folder)
    build_sentiwordnet(folder)
