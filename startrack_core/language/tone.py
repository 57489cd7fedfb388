"""What the lexicons alone make of a review or a phrase, with no training."""

import numpy as np

from startrack_core.language import phrases as grammar
from startrack_core.language import words as role
from startrack_core.language.compiled import Array, in_place_kernel, step
from startrack_core.language.corpus import N_FIELDS, Corpus, analyse, part_of_speech
from startrack_core.language.lexicon_tables import APPRAISAL, APPRAISAL_VIEW, DECREASE, INCREASE, lexicon_tables
from startrack_core.language.lexicons import LEXICONS
from startrack_core.language.texts import Reviews, Texts, as_texts
from startrack_core.language.tokens import tokenize
from startrack_core.threads import in_threads

_N_LEXICONS = len(LEXICONS)
_NEGATION_REACH = 4
_NEGATED_PRAISE, _NEGATED_BLAME = -0.75, -0.4  # "not good" blames more than "not bad" praises
_INCREASED, _DECREASED = 1.4, 0.6
# The two general-purpose lexicons give a tone to many words that have none in a review.
_TRUST = np.array([0.15, 0.08, 1.0], np.float32)
_NEUTRAL_WEIGHT = 1.0  # keeps one mild word from making a review extreme
_STRONG = 0.7
_OPENING_TOKENS, _CLOSING_TOKENS = 10, 20

# The columns of a profile. Each lexicon's praise and blame come first.
PRAISE, BLAME = 2 * APPRAISAL, 2 * APPRAISAL + 1
STRONG_PRAISE, STRONG_BLAME, NEGATIONS, CONTRASTS, TOKENS, OPENING_TONE, CLOSING_TONE, PROFILE_WIDTH = range(6, 14)


@step
def _modified(valence: float, negated: bool, modifier: int) -> float:
    if negated:
        return valence * (_NEGATED_PRAISE if valence > 0 else _NEGATED_BLAME)
    return valence * (_INCREASED if modifier == INCREASE else _DECREASED if modifier == DECREASE else 1.0)


def _totals(corpus: Corpus, starts: Array, stops: Array, negated_at_start: Array) -> Array:
    """The profile of each range of tokens, with negations and modifiers applied."""
    totals = np.zeros((len(starts), PROFILE_WIDTH), np.float32)
    toned = corpus.valences.reshape(len(corpus.valences), np.prod(corpus.valences.shape[1:])).any(axis=1)
    _add_up(corpus, toned, starts, stops, negated_at_start, totals)
    return totals


@in_place_kernel
def _add_up(corpus: Corpus, toned: Array, starts: Array, stops: Array, negated_at_start: Array, totals: Array) -> None:
    words, classes, roles, labels, valences = corpus.words, corpus.classes, corpus.roles, corpus.labels, corpus.valences
    for span in range(len(starts)):
        negated_until = starts[span] + _NEGATION_REACH if negated_at_start[span] else -1
        modifier, total = 0, totals[span]
        total[TOKENS] = stops[span] - starts[span]
        for token in range(starts[span], stops[span]):
            word = np.uint32(words[np.uint64(token)])
            if token <= negated_until and (roles[word] & (role.PUNCTUATION | role.CONTRAST) or corpus.opens[token]):
                negated_until = -1
            if roles[word] & role.NEGATOR:
                negated_until = token + _NEGATION_REACH
                total[NEGATIONS] += 1
            elif roles[word] & role.CONTRAST:
                total[CONTRASTS] += 1
            elif toned[word] & (classes[np.uint64(token)] <= grammar.PARTICIPLE):
                for lexicon in range(_N_LEXICONS):
                    part = part_of_speech(labels, word, classes[np.uint64(token)], 2 * lexicon)
                    valence = _modified(valences[word, np.uint64(part), lexicon], token <= negated_until, modifier)
                    total[2 * lexicon] += max(valence, 0)
                    total[2 * lexicon + 1] -= min(valence, 0)
                    if lexicon == APPRAISAL and valence:
                        total[STRONG_PRAISE] += max(valence - _STRONG, 0)
                        total[STRONG_BLAME] -= min(valence + _STRONG, 0)
                        total[OPENING_TONE] += valence * (token < starts[span] + _OPENING_TOKENS)
                        total[CLOSING_TONE] += valence * (token >= stops[span] - _CLOSING_TOKENS)
            modifier = labels[word, grammar.RB, APPRAISAL_VIEW]


def tone_profile(corpus: Corpus) -> Array:
    """Review x field x the columns named above."""
    totals = _totals(corpus, corpus.bounds[:-1], corpus.bounds[1:], np.zeros(len(corpus.bounds) - 1, bool))
    return np.asarray(totals.reshape(N_FIELDS, -1, PROFILE_WIDTH).swapaxes(0, 1))


def review_tones(corpus: Corpus) -> Array:
    totals = tone_profile(corpus).sum(axis=1)
    praise, blame = ((totals[:, side:STRONG_PRAISE:2] * _TRUST).sum(axis=1) for side in (0, 1))
    return np.asarray((praise - blame) / (praise + blame + _NEUTRAL_WEIGHT), float)


def phrase_tones(corpus: Corpus) -> Array:
    """The appraisal lexicon's verdict on each phrase or, failing that, the others' where they agree."""
    starts, stops = (corpus.phrases[:, column].astype(np.int64) for column in (grammar.AP_START, grammar.AP_END))
    totals = _totals(corpus, starts, stops, corpus.phrases[:, grammar.OUTER_NEGATOR] >= 0)
    net = totals[:, 0:STRONG_PRAISE:2] - totals[:, 1:STRONG_PRAISE:2]
    others = np.delete(net, APPRAISAL, axis=1)
    agreed = (others.prod(axis=1) > 0) * others.mean(axis=1) / 2
    return np.asarray(np.where(net[:, APPRAISAL] != 0, net[:, APPRAISAL], agreed).clip(-1, 1))


def lexicon_tone(reviews: Reviews) -> Array:
    """From -1, all blame, to 1, all praise; NaN for a review without text."""
    texts, lexicons = as_texts(reviews), lexicon_tables()

    def tones(batch: Texts) -> Array:
        return review_tones(analyse(tokenize(batch.passages()), lexicons))

    return np.where(texts.has_text(), np.concatenate(list(in_threads(tones, texts.batches()))), np.nan)
