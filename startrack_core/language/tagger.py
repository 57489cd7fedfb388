"""Penn part-of-speech tags, from the weights of NLTK's averaged perceptron run in compiled code."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np

from startrack_core.language import vocabulary as forms
from startrack_core.language.compiled import Array, kernel
from startrack_core.language.keys import KeyTable, word_keys
from startrack_core.language.tokens import Tokens

WEIGHTS_FILE = Path(__file__).with_name("resources") / "tagger.npz"
TAGS = tuple(
    "# $ '' ( ) , . : CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ "  # noqa: SIM905
    "RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``".split()
)
_HISTORY = (*TAGS, "-START-", "-START2-")
_START, _START2 = len(TAGS), len(TAGS) + 1
_LOADING = Lock()
_WIDTH = 48  # the tags, padded to whole vector registers
_EDGES = ("-START-", "-START2-", "-END-", "-END2-")
_STAND_INS = {forms.HYPHENATED: "!HYPHEN", forms.YEAR: "!YEAR", forms.NUMBER: "!DIGITS"}
_TEMPLATES = (
    "i suffix", "i pref1", "i word", "i-1 word", "i-1 suffix", "i-2 word", "i+1 word", "i+1 suffix", "i+2 word",
)  # fmt: skip
_ENTRY, _FIXED_TAG = 9, 10  # further columns of a word's row numbers


@dataclass(frozen=True)
class _Perceptron:
    entries: KeyTable  # every word, suffix and initial that a weight or the tag dictionary names
    rows: Array  # entry x template -> row of `weights`
    rows_after_tag: Array  # entry x previous tag -> row of `weights`
    fixed_tags: Array  # entry -> 1 + the only tag that the word takes, or 0
    history_scores: Array  # previous tag x the one before -> scores, the bias included
    weights: Array  # in thousandths; row 0 is zeros


def read_weights() -> tuple[list[str], Array, dict[str, str]]:
    """The names of the perceptron's features, their weights for each tag, and its tag dictionary."""
    with np.load(WEIGHTS_FILE) as stored:
        names, words = (stored[name].tobytes().decode().split("\n") for name in ("features", "words"))
        weights = np.zeros((len(names), len(TAGS)), np.int32)
        weights[np.repeat(np.arange(len(names)), stored["counts"]), stored["tags"]] = stored["thousandths"]
        return names, weights, {word: TAGS[tag] for word, tag in zip(words, stored["word_tags"], strict=True)}


@cache
def _perceptron() -> _Perceptron:
    names, exact_weights, dictionary = read_weights()
    weights = np.zeros((len(names) + 1, _WIDTH), np.int16)
    # Lowering a feature's weight for all tags alike changes no choice, and fits the largest into 16 bits.
    weights[1:, : len(TAGS)] = exact_weights - (exact_weights.max(axis=1, keepdims=True) - 32767).clip(0)
    columns = {name: column for column, name in enumerate(_TEMPLATES)}
    columns |= {f"i-1 tag+i word {tag}": len(_TEMPLATES) + column for column, tag in enumerate(_HISTORY)}
    entries = {word: entry for entry, word in enumerate(dictionary)}
    cells, others = [], {}
    for row, name in enumerate(names, start=1):
        template, _, value = name.rpartition(" ")
        if template in columns:
            cells.append((entries.setdefault(value, len(entries)), columns[template], row))
        else:
            others[name] = row
    rows = np.zeros((len(entries) + 1, len(columns)), np.uint32)
    entry, column, row_numbers = np.array(cells).T
    rows[entry, column] = row_numbers
    fixed_tags = np.zeros(len(rows), np.uint32)
    fixed_tags[: len(dictionary)] = [TAGS.index(tag) + 1 for tag in dictionary.values()]
    history_rows = [
        [
            [others.get(name, 0) for name in ("bias", f"i-1 tag {one}", f"i-2 tag {two}", f"i tag+i-2 tag {one} {two}")]
            for two in _HISTORY
        ]
        for one in _HISTORY
    ]
    history_scores = weights[np.array(history_rows)].sum(axis=2, dtype=np.int32)
    history_scores[:, :, len(TAGS) :] = -(1 << 24)
    by_template, after_tag = (np.ascontiguousarray(part) for part in np.hsplit(rows, [len(_TEMPLATES)]))
    return _Perceptron(KeyTable(word_keys(list(entries))), by_template, after_tag, fixed_tags, history_scores, weights)


@cache
def _special_forms(words: tuple[str, ...]) -> Array:
    """Rows like those of `Vocabulary.forms` for the markers that NLTK puts in place of words."""
    whole, suffix = word_keys(words), word_keys([word[-3:] for word in words])
    return np.column_stack([whole, suffix, whole, whole, suffix])


def tag(tokens: Tokens) -> Array:
    """The position in `TAGS` of each token's tag."""
    with _LOADING:  # or each thread would load the weights
        model, vocabulary = _perceptron(), tokens.vocabulary
    keys = np.vstack([vocabulary.forms, _special_forms(_EDGES)])
    for shape, stand_in in _STAND_INS.items():
        keys[np.flatnonzero(vocabulary.shapes == shape), forms.LOWER :] = _special_forms((stand_in,))[0, forms.LOWER :]
    entries = model.entries.find(keys) % np.int32(len(model.rows))
    word, suffix = forms.LOWER, forms.LOWER_SUFFIX
    sources = [forms.SUFFIX, forms.INITIAL, word, word, suffix, word, word, suffix, word]
    rows = np.empty((len(keys), len(_TEMPLATES) + 2), np.uint32)
    for template, source in enumerate(sources):
        rows[:, template] = model.rows[entries[:, source], template]
    rows[:, _ENTRY], rows[:, _FIXED_TAG] = entries[:, word], model.fixed_tags[entries[:, forms.EXACT]]
    return _tag(tokens.words, tokens.opens_sentence, rows, model.rows_after_tag, model.history_scores, model.weights)


@kernel
def _tag(words: Array, opens: Array, rows: Array, rows_after_tag: Array, history: Array, weights: Array) -> Array:
    tags = np.empty(len(words), np.uint8)
    start, start2, end, end2 = len(rows) - 4, len(rows) - 3, len(rows) - 2, len(rows) - 1
    tag_before = tag_two_before = before = two_before = 0
    for token in range(len(words)):
        if opens[token]:
            tag_before, tag_two_before, before, two_before = _START, _START2, start2, start
        word = words[token]
        best = np.int64(rows[word, _FIXED_TAG]) - 1
        if best < 0:
            after, two_after = end, end2
            if token + 1 < len(words) and not opens[token + 1]:
                after = words[token + 1]
                two_after = words[token + 2] if token + 2 < len(words) and not opens[token + 2] else end
            a, b, c = rows[word, 0], rows[word, 1], rows[word, 2]
            d, e, f = rows[before, 3], rows[before, 4], rows[two_before, 5]
            g, h, i = rows[after, 6], rows[after, 7], rows[two_after, 8]
            j = rows_after_tag[rows[word, _ENTRY], tag_before]
            one, two = np.uint64(tag_before), np.uint64(tag_two_before)
            top = np.int32(-(1 << 31))
            for t in range(weights.shape[1]):
                score = history[one, two, t] + weights[a, t] + weights[b, t] + weights[c, t] + weights[d, t]
                score += weights[e, t] + weights[f, t] + weights[g, t] + weights[h, t] + weights[i, t] + weights[j, t]
                # The tag rides in the low bits, so one vector maximum finds it, and ties fall as in NLTK.
                top = max(top, np.int32(score * 64 + t))
            best = np.int64(top & 63)
        tags[token] = best
        tag_two_before, tag_before, two_before, before = tag_before, int(best), before, word
    return tags
