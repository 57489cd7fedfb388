"""The methods by name: what each is good for, and what it needs."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from startrack_core.errors import StarTrackError
from startrack_core.language.texts import Reviews, as_texts
from startrack_core.learning.scorer import Scorer, Settings
from startrack_core.reviews.schema import TEXT_FIELDS


@dataclass(frozen=True)
class Method:
    title: str
    good_for: str
    home: str  # of its scorer, which is imported only when it is used
    needs_fields: tuple[str, ...] = ()
    needs_packages: tuple[str, ...] = ()
    pretrained: bool = False  # it can rate with no rated reviews: its scores are the levels' calibrated logits

    def scorer(self, settings: Settings) -> Scorer:
        module, name = self.home.split(".")
        return getattr(import_module(f"{__package__}.{module}"), name)(settings)


METHODS = {
    "standard": Method(
        "Standard", "The best choice for nearly everyone: accurate, fast, and it can explain every star.",
        "standard.StandardScorer",
    ),
    "deep": Method(
        "Deep", "A little more accurate and far slower. It also works with no rated reviews, and in six languages.",
        "deep.DeepScorer", needs_packages=("torch", "transformers"), pretrained=True,
    ),
    "pros-cons": Method(
        "Pros and cons", "For reviews with separate pros and cons: it rates them by the opinions listed in each.",
        "pros_cons.ProsConsScorer", needs_fields=("pros", "cons"),
    ),
    "svorim": Method(
        "Original StarTrack", "The research paper's recipe, with few features. For comparing with its results.",
        "paper.SvorimScorer",
    ),
    "svr": Method(
        "Stars as a number", "The paper's first comparison (support vector regression). Usually less accurate.",
        "paper.SvrScorer",
    ),
    "multiclass": Method(
        "Stars as categories", "The paper's second comparison, which ignores the stars' order. Usually less accurate.",
        "paper.MulticlassScorer",
    ),
}  # fmt: skip


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise StarTrackError(f"There is no method “{name}”. Choose among: {', '.join(METHODS)}.")
    return METHODS[name]


def unavailable_reason(name: str, reviews: Reviews | None = None) -> str | None:
    """Why a method can't be used, here or on these reviews."""
    method = method_named(name)
    if not all(map(find_spec, method.needs_packages)):
        return f'The {name} method is an optional extra. Install it in StarTrack\'s folder: pip install ".[{name}]"'
    if method.needs_fields and reviews is not None:
        filled = as_texts(reviews).filled()
        if missing := [field for field in method.needs_fields if not filled[:, TEXT_FIELDS.index(field)].any()]:
            needed = " and ".join(method.needs_fields)
            return f"The {name} method needs reviews with separate {needed}, and these have no {' or '.join(missing)}."
    return None
