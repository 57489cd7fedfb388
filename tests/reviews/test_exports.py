import pandas as pd
import pytest

from startrack_core.reviews.reading import read_reviews
from tests.reviews.exports import EXPORTS, REVIEWS


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_with_no_help(name, tmp_path):
    export, path = EXPORTS[name], tmp_path / name
    path.write_bytes(export.content.encode())
    reviews = read_reviews(path)
    expected = pd.DataFrame(REVIEWS).rename(columns={"stars": "rating"})
    expected["date"] = pd.to_datetime(expected["day"])
    absent = {"product": path.stem, "rating": None, "title": "", "text": "", "pros": "", "cons": "", "date": None}
    for column, blank in absent.items():
        found = [None if pd.isna(value) else value for value in reviews.table[column]]
        wanted = expected[column].tolist() if column in export.has.split() else [blank] * len(REVIEWS)
        assert found == wanted, (column, reviews.readings[0].roles)
    everything = reviews.rows.to_csv() + reviews.original.to_csv()
    assert "@example.com" not in everything
    assert "192.0.2." not in everything


@pytest.mark.parametrize("name", ["airlines-test", "cameras-test", "clothing-test", "employers-test", "newegg"])
def test_real_reviews_read_with_no_question_and_no_row_lost(name, data_folder):
    path = data_folder / f"{name}.csv.gz"
    reviews, plain = read_reviews(path), pd.read_csv(path, dtype={"product": "str"})
    assert reviews.table["rating"].tolist() == plain["rating"].tolist()
    assert reviews.table["product"].nunique() == plain["product"].nunique()
    assert not any("English" in warning for warning in reviews.warnings)
