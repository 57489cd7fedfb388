"""A full disk, and files that are truncated, altered or from a newer version."""

import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from startrack_core.errors import StarTrackError
from startrack_core.projects import archive, database, jobs, library
from startrack_core.projects.faults import Damaged, Outdated


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def alter(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def look_at_everything(project):
    snapshot = project.snapshot()
    return snapshot.rater, snapshot.index, snapshot.report


def fill_disk_after(monkeypatch, files):
    """Let so many files be written. A full disk often shows only when one is flushed."""
    room, fsync = iter(range(files)), os.fsync

    def failing(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", failing)


@pytest.mark.parametrize(("kind", "room"), [("import", 0), ("import", 3), ("import", 6), ("train", 0), ("workbook", 0)])
def test_a_full_disk_fails_the_job_and_frees_what_it_wrote(trained, make, work, monkeypatch, kind, room):
    arguments = {"import": {"files": [make.csv("more.csv", 20, 3)]}, "train": {"method": "svr"}, "workbook": {}}[kind]
    before = trained.contents()
    with monkeypatch.context() as patch:
        fill_disk_after(patch, room)
        assert "disk is full" in work.attempt(trained, kind, **arguments).error
    assert trained.contents() == before
    assert {path.name for path in trained.files.folder.iterdir()} == before.files()
    work.finish(trained, kind, **arguments)


def test_an_upload_that_the_system_refuses_to_write_is_reported(trained):
    resource = pytest.importorskip("resource", reason="only POSIX can limit the size of a file")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, limits[1]))
    try:
        with pytest.raises(StarTrackError, match="disk is full"):
            jobs.start(trained, "import", files=[jobs.NewFile("big.csv", bytes(2**23))])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert jobs.active(trained) == []
    assert not list(trained.folder.rglob("*.upload"))


def test_a_full_database_refuses_a_change_and_still_opens(trained, monkeypatch):
    connect = sqlite3.connect

    def cramped(*arguments):
        connection = connect(*arguments)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(StarTrackError, match="disk is full"):
        trained.correct("x" * 100_000, 3)
    assert (trained.corrections(), len(trained.snapshot().table)) == ({}, 200)


def test_a_full_disk_leaves_no_half_imported_project(trained, tmp_path, projects_folder, monkeypatch):
    archive.export_project(trained, tmp_path / "copy.zip")
    fill_disk_after(monkeypatch, 2)
    with pytest.raises(StarTrackError, match="disk is full"):
        archive.import_project(tmp_path / "copy.zip")
    assert list(projects_folder.iterdir()) == [trained.folder]


@pytest.mark.parametrize(
    ("part", "harm"),
    [("table_file", alter), ("index_file", truncate), ("left_out_file", Path.unlink), ("predictions_file", alter)],
)
def test_a_damaged_result_is_noticed_and_made_again(trained, trained_folder, work, part, harm):
    contents = trained.contents()
    harm(trained.files.folder / (vars(contents.reviews) | vars(contents.model))[part])
    with pytest.raises(Damaged, match="Repair"):
        look_at_everything(trained)
    assert work.finish(trained, "repair").result["message"] == "The project is repaired."
    look_at_everything(trained)
    pd.testing.assert_frame_equal(trained.snapshot().table, type(trained)(trained_folder).snapshot().table)


def test_a_damaged_model_is_named_and_the_reviews_stay(trained, work):
    alter(trained.model_file())
    with pytest.raises(Damaged, match="the model"):
        look_at_everything(trained)
    assert "train again" in work.finish(trained, "repair").result["message"]
    assert (len(trained.snapshot().table), trained.snapshot().model) == (200, None)


def test_a_damaged_upload_is_named_and_adding_it_again_mends_it(trained, make, work):
    truncate(trained.files.folder / trained.contents().uploads[0].rows_file)
    assert "“rated.csv”" in work.attempt(trained, "import", files=[make.csv("more.csv", 20, 3)]).error
    work.finish(trained, "import", files=[make.csv("rated.csv", 150, 1), make.csv("more.csv", 20, 3)])
    assert trained.contents().count == 220


def test_a_truncated_model_file_is_not_taken_in(trained, work):
    before = trained.contents()
    job = work.attempt(trained, "use-model", files=[jobs.NewFile("cut.model", trained.model_file().read_bytes()[:900])])
    assert "damaged" in job.error
    assert "cut.model" in job.error
    assert trained.contents() == before


def from_the_future(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {database.FORMAT + 1}")


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (truncate, "damaged"),
        (Path.unlink, "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"Hotels"', b'"Motels"')), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"Hotels"', b'"\xffotels"')), "damaged"),
        (from_the_future, "newer version"),
    ],
)
def test_a_project_that_cannot_be_opened_says_why_and_can_be_deleted(trained, empty, harm, cause):
    harm(trained.folder / database.FILE_NAME)
    library._opened.clear()
    problems = {listing.id: listing.problem for listing in library.list_projects()}
    assert cause in problems[trained.id]
    assert problems[empty.id] is None
    with pytest.raises(StarTrackError, match=cause):
        library.open_project(trained.id)
    library.delete_project(trained.id)
    assert not trained.folder.exists()


def test_a_file_that_a_job_has_retired_is_not_called_damaged(trained, make, work):
    earlier = trained.snapshot()
    work.finish(trained, "import", files=[make.csv("more.csv", 20, 3)])
    with pytest.raises(Outdated):
        earlier.load_index()


def test_files_that_windows_holds_open_stop_no_job(trained, make, work, monkeypatch):
    held = set(trained.files.folder.iterdir())

    def refusing(action, position):
        def guarded(*paths, **options):
            if Path(paths[position]) in held:
                raise PermissionError(errno.EACCES, "The file is being used by another process")
            return action(*paths, **options)

        return guarded

    monkeypatch.setattr(Path, "unlink", refusing(Path.unlink, 0))
    monkeypatch.setattr(Path, "replace", refusing(Path.replace, 1))
    work.finish(trained, "repair")
    work.finish(trained, "import", files=[make.csv("more.csv", 20, 3)])
    held.clear()
    jobs.tidy(trained)
    assert {path.name for path in trained.files.folder.iterdir()} == trained.contents().files()
