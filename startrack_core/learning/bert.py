"""The pretrained BERT that gives a review one to five stars, in any of six languages."""

import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from startrack_core.errors import StarTrackError
from startrack_core.language.texts import Reviews, Texts, as_texts
from startrack_core.learning.bert_cache import open_cache
from startrack_core.learning.methods import unavailable_reason
from startrack_core.progress import Progress, portion, silent
from startrack_core.reviews.schema import TEXT_FIELDS

MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"
REVISION = "8f6f4e3a8f70be4b65d3a4a8762b6d781cda240d"
N_LEVELS = 5
MOST_TOKENS = 256
# Names everything that decides an answer, so that the cache never mixes two readers.
VERSION = f"{MODEL}@{REVISION}/{MOST_TOKENS}"

# Only these are fetched: the weights come as safetensors, and nothing is unpickled.
_FILE_BYTES = {
    "config.json": 953,
    "tokenizer_config.json": 39,
    "special_tokens_map.json": 112,
    "vocab.txt": 871_891,
    "model.safetensors": 669_464_588,
}
_FIELD_LABELS = {"pros": "Pros: ", "cons": "Cons: "}
_REVIEWS_TOKENISED_AT_ONCE = 1024
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16_384, "mps": 4096}
_WIDTH_STEP = 8
_CHARACTERS_A_TOKEN = 4.3
_TOKENS_A_SECOND_A_CORE = 350
_LOADING_SECONDS = 10
_TOKENS_WORTH_TIMING = 20_000
_ESTIMATE_SAMPLE = 2000


def bert_texts(reviews: Reviews) -> list[str]:
    """Each review's fields as one text; "" where it has none.

    >>> bert_texts(["Works  well!", " "])
    ['Works well!', '']
    """
    texts = []
    for values in zip(*(field.to_pylist() for field in as_texts(reviews).fields), strict=True):
        text = ""
        for name, value in zip(TEXT_FIELDS, values, strict=True):
            if words := value.split():
                gap = "" if not text else ". " if text[-1].isalnum() else " "
                text += gap + _FIELD_LABELS.get(name, "") + " ".join(words)
        texts.append(text)
    return texts


def content_key(text: str) -> bytes:
    return hashlib.sha256(f"{VERSION}\n{text}".encode()).digest()[:16]


def log_probabilities(texts: Sequence[str], progress: Progress = silent) -> NDArray[np.float32]:
    """BERT's log-probability of each of its five levels, one row a text.

    Each batch is cached as it finishes, so neither a copy nor a cancelled run costs a second reading.
    """
    distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    unique, keys = list(distinct), [content_key(text) for text in distinct]
    answers = np.empty((len(unique), N_LEVELS), dtype=np.float32)
    with open_cache() as kept:
        unread = np.flatnonzero(~kept.fill(keys, answers))
        if len(unread):
            download_share = 0.2 if download_bytes() else 0.0
            folder = _download(portion(progress, 0, download_share))
            progress = portion(progress, download_share, 1)
            progress("Loading the language model", 0)
            tokenizer, network = _load(folder)
            work = _likely_tokens([unique[row] for row in unread])
            by_length = np.argsort(work, kind="stable")
            unread, work = unread[by_length], work[by_length]
            started, total, done = time.perf_counter(), work.sum(), 0.0
            for batch, answer in _read([unique[row] for row in unread], tokenizer, network):
                answers[unread[batch]] = answer
                kept.keep([keys[row] for row in unread[batch]], answer)
                done += work[batch].sum()
                progress("Reading reviews with the language model", min(done / total, 1))
            if total >= _TOKENS_WORTH_TIMING:
                kept.keep_speed(total / (time.perf_counter() - started))
    return answers[[distinct[text] for text in texts]]


def download_bytes() -> int:
    """How much of the model is not on this computer yet."""
    if unavailable_reason("deep"):
        return sum(_FILE_BYTES.values())
    from huggingface_hub import try_to_load_from_cache

    return sum(
        size
        for name, size in _FILE_BYTES.items()
        if not isinstance(try_to_load_from_cache(MODEL, name, revision=REVISION), str)
    )


def reading_seconds(reviews: Texts) -> float:
    """About how long the reviews that aren't cached will take, judged on an evenly spaced sample."""
    sample = reviews.take(np.arange(0, len(reviews), len(reviews) // _ESTIMATE_SAMPLE + 1))
    texts = [text for text in dict.fromkeys(bert_texts(sample)) if text]
    with open_cache() as kept:
        known = kept.fill([content_key(text) for text in texts], np.empty((len(texts), N_LEVELS), np.float32))
        speed = kept.speed() or _TOKENS_A_SECOND_A_CORE * min(os.cpu_count() or 1, 8)
    if known.all():
        return 0.0
    return _LOADING_SECONDS + float(_likely_tokens(texts)[~known].sum()) * len(reviews) / len(sample) / speed


def _likely_tokens(texts: Sequence[str]) -> NDArray[np.float64]:
    return np.minimum(np.array([len(text) for text in texts]) / _CHARACTERS_A_TOKEN + 2, MOST_TOKENS)


def _download(progress: Progress) -> Path:
    """The folder that holds the model; files that are already there need no network."""
    if reason := unavailable_reason("deep"):
        raise StarTrackError(reason)
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    total = sum(_FILE_BYTES.values())
    stage = f"Downloading the language model ({total / 1e6:.0f} MB, once)"
    cancelled: list[Exception] = []

    class Reporting(tqdm):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            try:
                progress(stage, min(self.n / total, 1))
            except Exception as error:
                cancelled.append(error)
                raise

    try:
        paths = [hf_hub_download(MODEL, name, revision=REVISION, tqdm_class=Reporting) for name in _FILE_BYTES]
    except Exception as error:  # The hub's two download clients share no error class.
        if cancelled:
            raise cancelled[0] from None
        raise StarTrackError(
            f"The deep method could not download its language model ({total / 1e6:.0f} MB, needed once) from "
            f"huggingface.co. Check the internet connection, the proxy and the free disk space, or choose another "
            f"method. The cause: {type(error).__name__}."
        ) from error
    return Path(paths[0]).parent


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    import torch
    from safetensors import SafetensorError
    from transformers import BertForSequenceClassification, BertTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        # With split_special_tokens, "[SEP]" typed in a review is only text.
        tokenizer = BertTokenizer.from_pretrained(folder, split_special_tokens=True)
        network: Any = BertForSequenceClassification.from_pretrained(folder, use_safetensors=True)
    except (OSError, SafetensorError) as error:
        raise StarTrackError(
            f"The language model is damaged. Delete {folder.parents[1]} and it will be downloaded again."
        ) from error
    if _has_bfloat16(device):
        # Three times as fast, and it moves a probability by about 0.001. The last layer keeps its precision.
        network.bert.bfloat16()
        network.classifier.register_forward_pre_hook(lambda _, inputs: inputs[0].float())
    return tokenizer, network.to(device).eval()


def _has_bfloat16(device: str) -> bool:
    """Only real instructions count: emulated 16-bit arithmetic is slower than 32-bit."""
    import torch

    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _read(texts: list[str], tokenizer: Any, network: Any) -> Iterator[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    """The positions and answers of one batch after another.

    A text's own length sets its padding, so the others in its batch cannot change how its sums are rounded.
    """
    import torch

    for start in range(0, len(texts), _REVIEWS_TOKENISED_AT_ONCE):
        chunk = texts[start : start + _REVIEWS_TOKENISED_AT_ONCE]
        tokens = [_head_and_tail(ids) for ids in tokenizer(chunk, verbose=False)["input_ids"]]
        widths = np.array([len(ids) + -len(ids) % _WIDTH_STEP for ids in tokens])
        for width in np.unique(widths).tolist():
            rows, size = np.flatnonzero(widths == width), _BATCH_TOKENS[network.device.type] // width
            for batch in np.split(rows, range(size, len(rows), size)):
                inputs = {"input_ids": [tokens[row] for row in batch]}
                padded = tokenizer.pad(inputs, "max_length", width, return_tensors="pt", verbose=False)
                with torch.inference_mode():
                    answer = network(**padded.to(network.device)).logits.log_softmax(dim=1).cpu().numpy()
                yield start + batch, answer


def _head_and_tail(tokens: list[int]) -> list[int]:
    """A long review gives its verdict at the start or at the end, so the middle is what goes."""
    half = MOST_TOKENS // 2
    return tokens if len(tokens) <= MOST_TOKENS else tokens[:half] + tokens[-half:]
