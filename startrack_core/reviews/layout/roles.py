"""Which column plays which role, from its name and its values together."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews.choices import ROLES
from startrack_core.reviews.layout.names import is_uninformative, name_score, plain_name
from startrack_core.reviews.layout.profiles import Profile
from startrack_core.reviews.schema import TEXT_FIELDS
from startrack_core.reviews.values.moderation import is_rejected
from startrack_core.reviews.values.ratings import written_rating
from startrack_core.reviews.wording import listed, quoted

_SURE = 6  # a name that scores this much is believed unless the values speak against it


def guess_roles(profiles: Sequence[Profile], rows: pd.DataFrame, chosen: Mapping[str, str | None]) -> dict[str, str]:
    """The column for each role that the file has. `rows` are its first, and `chosen` the analyst's own choices."""
    names = [profile.name for profile in profiles]
    fixed = {role: name and _named(name, names) for role, name in chosen.items()}
    scores = {
        (role, profile.name): score
        for profile in profiles
        for role in ROLES
        if role not in fixed and (score := _score(role, profile)) > 0
    }
    roles = {role: name for role, name in fixed.items() if name}
    for role, name in sorted(scores, key=lambda pair: -scores[pair]):
        if role not in roles and name not in roles.values():
            roles[role] = name
    if "product" not in fixed and "product_id" not in fixed:
        _settle_product(roles, rows, set(fixed))
    if "text" not in roles and "text" not in fixed and "pros" not in roles and "cons" in roles and "cons" not in fixed:
        roles["text"] = roles.pop("cons")  # a survey's one open question
    if (
        {"text", "pros", "cons"} <= set(roles)
        and scores.get(("text", roles["text"]), 1) < 1
        and rows[roles["text"]].any()
    ):
        del roles["text"]  # some remark of the analyst's own
    if "id" in roles and "id" not in fixed and not _identifies(roles, rows):
        del roles["id"]
    return {role: roles[role] for role in ROLES if role in roles}


def _named(wanted: str, names: Sequence[str]) -> str:
    found = [name for name in names if name == wanted]
    found = found or [name for name in names if name.casefold().split() == wanted.casefold().split()]
    if not found:
        raise StarTrackError(f"There is no column {quoted(wanted)}. The columns are {listed(names, 30)}.")
    return found[0]


def _score(role: str, column: Profile) -> float:
    named = name_score(column.name, role)
    if named < 0 or (column.is_personal and role != "author"):
        return 0
    if not column.cells:
        return named / 10 if named >= _SURE and role not in ("product", "product_id", "status") else 0
    if role in TEXT_FIELDS:
        return _text_score(role, column, named)
    if role == "rating":
        return _rating_score(column, named)
    if role == "date":
        if named:
            return named * (column.dates >= 0.5) + column.dates / 10 * (column.dates >= 0.5)
        return 2 * (column.dates >= 0.9 and column.numeric < 0.5 and "version" not in plain_name(column.name))
    if role == "status":
        rejected = column.share(lambda cell: is_rejected(cell, plain_name(column.name))) if named else 0
        return named + 3 * (rejected > 0) if len(set(column.cells)) <= 12 and column.dates < 0.5 else 0
    if role == "product" and not named and is_uninformative(column.name):
        repeats = column.distinct <= 0.6 and column.wordy > 0.9 and not column.is_prose
        return 1 + column.distinct if repeats and max(column.labels, column.ratings, column.dates) < 0.5 else 0
    if role == "product" and named <= _SURE and (column.is_prose or max(column.labels, column.ratings) > 0.8):
        return 0  # "Service", say, as one of the things that were rated
    return named


def _text_score(role: str, column: Profile, named: float) -> float:
    if column.wordy < 0.3 or (column.dates > 0.8 and column.words < 10) or (column.ratings > 0.8 and role != "title"):
        return 0
    if role != "text":
        return named
    length = min(column.words, 40) / 40
    if column.is_prose:
        return max(named, 1.5) + length
    if named >= 8 or (named >= _SURE and len(set(column.cells)) > 1):
        return named - 2 + length
    return length if named >= _SURE or (named >= 4 and column.labels < 0.5 and column.words >= 2) else 0


def _rating_score(column: Profile, named: float) -> float:
    readable = min(column.ratings + column.labels, 1)
    if (
        plain_name(column.name) == "score"
        and column.share(lambda cell: re.fullmatch(r"-\d+|(?!100$)\d{3,}", cell)) > 0.02
    ):
        return 0  # a forum's votes
    if named >= 8 and readable < 0.5:  # labels to ask about, or an unusual scale
        return named / 2 if (len(set(column.cells)) <= 22 and column.words <= 4) or column.numeric > 0.9 else 0
    if 4 <= named < 8 and readable < 0.5:
        return named / 2 if column.distinct <= 0.6 and 2 <= len(set(column.cells)) <= 11 and column.words <= 4 else 0
    yes_or_no = column.wordy < 0.5 and column.labels > 0.5
    if named:
        return (named / 4 if yes_or_no else named) * (readable >= 0.5)
    if readable < 0.9 or yes_or_no:
        return 0
    if column.share(lambda cell: re.search(r"(?i)star|[★⭐]|bubble|/ ?(5|10)$|satisfied", cell)) > 0.6:
        return 3
    small = column.share(lambda cell: not (rating := written_rating(cell)) or 0 <= rating.value <= 10)
    counts_rows = column.cells == [str(number) for number in range(1, len(column.cells) + 1)]
    return 2.5 * (is_uninformative(column.name) and small > 0.9 and not counts_rows and len(set(column.cells)) > 1)


def _settle_product(roles: dict[str, str], rows: pd.DataFrame, fixed: set[str]) -> None:
    """Tell a product's id from its name, where the columns' own names leave that open."""
    free = [name for name in rows.columns if name not in roles.values()]
    if "product_id" not in roles:
        spare = [name for name in free if plain_name(name) in ("name", "title") and (rows[name] != "").all()]
        if spare and 2 * rows[spare[0]].nunique() <= len(rows) and name_score(roles.get("product", ""), "product") < 5:
            roles["product"] = spare[0]  # the review's own title and its author's name are elsewhere
        bare = [name for name in free if name_score(name, "product") == 9 and (rows[name] != "").any()]
        if bare and "product" in roles and name_score(roles["product"], "product") == 10:
            roles["product_id"] = bare[0]  # "product" beside "product_name"
        return
    ids = rows[roles["product_id"]]
    if "product" in roles and name_score(roles["product"], "product") < 9:
        pairs = rows[[roles["product_id"], roles["product"]]].drop_duplicates()
        if pairs[roles["product"]].nunique() < 0.8 * len(pairs):
            del roles["product"]  # a brand or a seller, which many products share
    if "product" in roles or len(rows) < 2 * ids.nunique():
        return
    taken = {name: role for role, name in roles.items()}
    for name in rows.columns:
        could_be = plain_name(name) in ("title", "name") and taken.get(name) not in fixed and (rows[name] != "").all()
        if could_be and rows[name].groupby(ids).nunique().max() == 1:
            roles.pop(taken.get(name, ""), None)
            roles["product"] = name
            return


def _identifies(roles: Mapping[str, str], rows: pd.DataFrame) -> bool:
    """An id that many different texts share is a product's or a customer's, and would make duplicates of them."""
    texts = [roles[field] for field in TEXT_FIELDS if field in roles]
    ids = rows.loc[rows[roles["id"]] != "", list(dict.fromkeys([roles["id"], *texts]))].drop_duplicates()[roles["id"]]
    return ids.duplicated().sum() <= max(0.2 * len(ids), name_score(roles["id"], "id") >= 9)
