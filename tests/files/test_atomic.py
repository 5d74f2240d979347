import os

import pytest

from tickwright.files.atomic import write_atomically


def test_it_makes_folders_and_replaces_contents(tmp_path):
    file = tmp_path / "a" / "b" / "é.json"
    write_atomically(file, b"old")
    write_atomically(file, "né\n")
    assert file.read_bytes() == "né\n".encode()
    assert list(file.parent.iterdir()) == [file]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "file"
    file.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(file, "new")
    assert file.read_text() == "old"
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_links_and_permissions_are_kept(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, "new")
    assert link.is_symlink() and file.read_text() == "new"
    assert file.stat().st_mode & 0o777 == 0o600
