"""A model on disk: one zip file of JSON and NumPy arrays, with a format version and a checksum."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from startrack_core.errors import StarTrackError
from startrack_core.files import replacing
from startrack_core.learning.scorer import State

FORMAT_VERSION = 1
_KIND = "StarTrack model"
_HEADER = "model.json"


def write_model(path: Path, facts: dict[str, Any], arrays: State) -> None:
    header = {"kind": _KIND, "format": FORMAT_VERSION, "checksum": _checksum(facts, arrays), "model": facts}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        # ZipInfo's fixed date makes the same model the same bytes.
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


@contextmanager
def reading_model(path: Path) -> Iterator[tuple[dict[str, Any], State]]:
    """The facts and the arrays. Whatever goes wrong while they are put to use is blamed on the file too."""
    try:
        with zipfile.ZipFile(path) as archive:
            # Members are stored as they are, so none can unpack to more than the file's size.
            if sum(member.file_size for member in archive.infolist()) > path.stat().st_size:
                raise ValueError("compressed")
            header = json.loads(archive.read(_HEADER))
            if header["kind"] != _KIND:
                raise ValueError("another kind of file")
            if header["format"] > FORMAT_VERSION:
                raise StarTrackError(f"“{path.name}” was saved by a newer version of StarTrack. Upgrade to open it.")
            names = [name for name in archive.namelist() if name != _HEADER]
            arrays = {name.removesuffix(".npy"): np.load(archive.open(name), allow_pickle=False) for name in names}
        if header["checksum"] != _checksum(header["model"], arrays):
            raise ValueError("altered")
        yield header["model"], arrays
    except StarTrackError:
        raise
    except FileNotFoundError as error:
        raise StarTrackError(f"There is no model file “{path}”. Check the name, or train one first.") from error
    except (PermissionError, IsADirectoryError) as error:
        raise StarTrackError(f"The model “{path}” can't be opened: {error.strerror}.") from error
    except Exception as error:  # zip, JSON and NumPy each fail in their own ways
        raise StarTrackError(
            f"“{path.name}” is not a StarTrack model, or it is damaged. Use another copy, or train again."
        ) from error


def _checksum(facts: dict[str, Any], arrays: State) -> str:
    digest = xxhash.xxh3_128(json.dumps(facts, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
