"""Where the dashboard and the samples are: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
APP_FOLDER = _PACKAGE / "app" if (_PACKAGE / "app").is_dir() else _PACKAGE.parent
SAMPLE_FOLDER = APP_FOLDER / "sample_data"
