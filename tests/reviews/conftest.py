import pytest

from startrack_core.reviews.choices import Choices
from startrack_core.reviews.combining import combine
from startrack_core.reviews.reading import read_file
from tests.reviews.exports import as_csv


@pytest.fixture(scope="session")
def read():
    """Read files, each given as its rows, its text or its bytes. They are called 1.csv, 2.csv and so on."""

    def read(*files, **choices):
        texts = [as_csv(file) if isinstance(file, list) else file for file in files]
        contents = [text.encode() if isinstance(text, str) else text for text in texts]
        return combine([read_file(each, Choices(**choices), name=f"{n}.csv") for n, each in enumerate(contents, 1)])

    return read
