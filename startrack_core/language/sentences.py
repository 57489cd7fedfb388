"""Tagged tokens as Python strings, for the code that cannot work on arrays."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from startrack_core.language.keys import string_buffers
from startrack_core.language.tagger import TAGS, tag
from startrack_core.language.tokens import Tokens, tokenize
from startrack_core.language.vocabulary import Vocabulary

Sentence = list[tuple[str, str, int, int]]
"""Each token's word, tag, first character and the character after its last."""


def tagged_sentences(texts: Sequence[str]) -> list[list[Sentence]]:
    """The sentences of each text."""
    tokens = tokenize(pa.array(texts, pa.large_string()))
    spellings = [tokens.vocabulary.spelling(word) for word in range(len(tokens.vocabulary))]
    columns = (tokens.words, tag(tokens), tokens.places, tokens.opens_sentence)
    stream = zip(*(column.tolist() for column in columns), strict=True)
    result: list[list[Sentence]] = []
    for length in np.diff(tokens.bounds):
        result.append([])
        for word, word_tag, (start, end), opens in islice(stream, length):
            if opens:
                result[-1].append([])
            result[-1][-1].append((spellings[word], TAGS[word_tag], start, end))
    return result


def tag_words(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """Tag sentences that are already split into words."""
    words = pa.array([word for sentence in sentences for word in sentence], pa.large_string()).dictionary_encode()
    offsets, data = string_buffers(words.dictionary)
    tokens = Tokens(
        words=np.array(words.indices, np.int32),
        places=np.zeros((len(words), 2), np.int32),
        opens_sentence=np.array([at == 0 for sentence in sentences for at in range(len(sentence))], bool),
        bounds=np.array([0, len(words)]),
        vocabulary=Vocabulary.of(data, np.column_stack([offsets[:-1], offsets[1:]])),
    )
    tags = iter(tag(tokens).tolist())
    return [[TAGS[position] for position in islice(tags, len(sentence))] for sentence in sentences]
