import pytest

from startrack_core.errors import StarTrackError
from startrack_core.language.lexicon_tables import lexicon_tables
from startrack_core.language.lexicons import LEXICONS, read_appraisal, sentiwordnet
from startrack_core.language.places import feature_names
from tests.language.wording import names

HEADER = "word,pos,orientation,force,attitude\n"
OWN_FILE = HEADER + "nice,adj,negative,high,irony\nnot,adv,flip,,\n"


@pytest.mark.parametrize(
    ("lexicon", "text", "expected"),
    [
        # The worked examples of the StarTrack paper's section 2.2
        ("inquirer", "friendly staff", ["[Positive] staff", "[Emot] [Virtue] [Positive] staff"]),
        ("appraisal", "beautiful room", ["[Positive] room", "[Positive] [Quality] room"]),
        (
            "appraisal",
            "not very beautiful room",
            ["[Decrease] [Positive] room", "[Decrease] [Positive] [Quality] room"],
        ),
        ("appraisal", "very nice hotel", ["[Increase] [Positive] hotel", "[Increase] [Positive] [Quality] hotel"]),
        ("appraisal", "very good hotel", ["[Increase] [Positive] hotel", "[Increase] [Positive] [Quality] hotel"]),
        ("sentiwordnet", "good room", ["[Positive] room"]),
        # What the paper leaves open
        ("appraisal", "not good hotel", ["[Negative] hotel", "[Negative] [Quality] hotel"]),
        ("appraisal", "never not good hotel", ["[Positive] hotel", "[Positive] [Quality] hotel"]),
        (
            "appraisal",
            "not slightly dirty room",
            ["[Increase] [Negative] room", "[Increase] [Negative] [Quality] room"],
        ),
        ("appraisal", "lovely pool", ["[High] [Positive] pool", "[High] [Positive] [Quality] pool"]),
        ("appraisal", "very wooden door", []),
        ("sentiwordnet", "very good room", ["very [Positive] room"]),
        ("sentiwordnet", "not good hotel", ["not [Positive] hotel"]),
        ("sentiwordnet", "poor advice", ["[Weakly Negative] advice"]),
        ("inquirer", "not good hotel", ["not [Positive] hotel", "not [Virtue] [Positive] hotel"]),
        ("inquirer", "fine hotel", ["[Positive] hotel"]),  # its first sense, and not the penalty
    ],
)
def test_lm_features(lexicon, text, expected):
    assert names(text, "lm", (lexicon,)) == expected


def test_the_inquirer_knows_inflected_forms():
    assert "[Positive] hotel" in names("The hotel is loved", "lm", ("inquirer",))


def test_sentiwordnet_scores_and_symmetric_bins():
    table = sentiwordnet()
    assert table.set_index(["word", "pos"]).loc[("good", "adj"), "valence"] == pytest.approx(0.634)
    labels = table.drop_duplicates("valence").set_index("valence")["simple"]
    assert labels[[-0.75, -0.5, -0.25, -0.125, 0.125, 0.25, 0.5, 0.75]].tolist() == [
        *("[Strongly Negative]", "[Negative]", "[Weakly Negative]", "[Neutral]"),
        *("[Neutral]", "[Weakly Positive]", "[Positive]", "[Strongly Positive]"),
    ]


def test_lexicons_that_agree_share_one_occurrence():
    found = feature_names(["good room"], ["lm"])
    assert found.loc[found["name"] == "[Positive] room", "lexicons"].tolist() == [1 | 2 | 4]


@pytest.mark.parametrize("off", LEXICONS)
def test_switching_a_lexicon_off_removes_its_features_only(off):
    text, bit = "Very friendly staff, but poor advice and not a beautiful room", LEXICONS[off].bit
    everything = feature_names([text], ["lm"])
    rest = feature_names([text], ["lm"], lexicon_tables(tuple(name for name in LEXICONS if name != off)))
    expected = {(row.name, row.lexicons & ~bit) for row in everything.itertuples() if row.lexicons != bit}
    assert set(zip(rest["name"], rest["lexicons"], strict=True)) == expected
    assert len(rest) < len(everything)


def test_without_lexicons_the_phrases_remain():
    assert names("very nice room", "lm", ()) == []
    assert names("very nice room", "phrases", ()) == ["very nice room"]


def test_an_unknown_lexicon_is_named():
    with pytest.raises(StarTrackError, match="vader"):
        lexicon_tables(("vader",))


@pytest.mark.parametrize(
    "content",
    [
        OWN_FILE,
        OWN_FILE.replace(",", "\t"),
        "\ufeff" + OWN_FILE.replace(",", ";").replace("\n", "\r\n").upper(),
        OWN_FILE.replace(",", ", ") + "\n,,,,\n",
        OWN_FILE.replace("flip,,", "flip"),
    ],
)
def test_a_users_file_replaces_the_appraisal_lexicon(content, tmp_path):
    (tmp_path / "own.csv").write_bytes(content.encode())
    own = read_appraisal(tmp_path / "own.csv")
    assert names("nice room", "lm", ("appraisal",), own) == ["[High] [Negative] room", "[High] [Negative] [Irony] room"]
    assert names("not nice room", "lm", ("appraisal",), own)[0] == "[Low] [Negative] room"
    assert names("beautiful room", "lm", ("appraisal",), own) == []


@pytest.mark.parametrize("row", ["not,adv,flip,,", "good,adv,positive,,"])
def test_a_file_of_one_kind_of_entry_is_enough(row, tmp_path):
    (tmp_path / "own.csv").write_text(HEADER + row)
    assert names("not nice room", "lm", ("appraisal",), read_appraisal(tmp_path / "own.csv")) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no appraisal file"),
        (b"", "could not be read"),
        (OWN_FILE.encode("utf-16"), "UTF-8"),
        (b"word,pos\nnice,adj\n", "needs the columns orientation, force, attitude"),
        (HEADER.encode(), "no words"),
        (HEADER.encode() + b"nice,adj,good,,", "“nice” the orientation “good”"),
        (HEADER.encode() + b"nice,adjective,positive,,", "Use: adj, adv, noun, verb"),
        (HEADER.encode() + b"top notch,adj,positive,,", "“top notch” is more than one word"),
    ],
)
def test_a_faulty_appraisal_file_is_refused_with_the_cause(content, message, tmp_path):
    if content is not None:
        (tmp_path / "own.csv").write_bytes(content)
    with pytest.raises(StarTrackError, match=message):
        read_appraisal(tmp_path / "own.csv")
