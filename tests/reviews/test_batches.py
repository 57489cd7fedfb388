import pandas as pd
import pytest

from startrack_core.errors import StarTrackError
from startrack_core.reviews import limits
from startrack_core.reviews.batches import read_batches
from startrack_core.reviews.formats import delimited
from startrack_core.reviews.reading import read_reviews
from startrack_core.reviews.schema import SOURCE_COLUMNS, STANDARD_COLUMNS
from tests.reviews.exports import EXPORTS


@pytest.fixture
def files(tmp_path):
    contents = {name: EXPORTS[name].content for name in ("airbnb.csv", "yelp.jsonl", "okendo.csv", "with-preamble.csv")}
    contents["tens.csv"] = "product,rating,review\n" + "Fan F2,10,Great\nFan F2,1,Bad\n" * 20
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content.encode())
    return [tmp_path / name for name in contents]


@pytest.mark.parametrize("size", [3, 1000])
def test_batches_add_up_to_the_whole(files, size, monkeypatch):
    whole, columns = read_reviews(files), [*STANDARD_COLUMNS, *SOURCE_COLUMNS]
    monkeypatch.setattr(delimited, "_BLOCK_BYTES", 512)
    with read_batches(files, size=size) as stream:
        batches = list(stream)
    assert max(len(batch.rows) for batch in batches) == min(size, 40)
    pd.testing.assert_frame_equal(pd.concat(batch.rows for batch in batches)[columns], whole.rows[columns])
    pd.testing.assert_frame_equal(pd.concat(batch.original for batch in batches), whole.original)
    assert (stream.counts, stream.scale, stream.notes) == (whole.report.counts, whole.scale, whole.notes)


def test_streams_have_no_limit_on_reviews_nor_on_the_size_of_a_csv(files, monkeypatch):
    monkeypatch.setattr(limits, "MOST_REVIEWS", 3)
    monkeypatch.setattr(limits, "MOST_FILE_BYTES", 3)
    with read_batches(files[0]) as stream:
        assert stream.total == 8
    with pytest.raises(StarTrackError, match="500 MB"), read_batches(files[1]):
        pass
