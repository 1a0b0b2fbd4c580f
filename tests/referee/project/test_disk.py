import errno
import os

import pytest

from rebut_referee.project import disk
from tests.support.installs import tree


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    return tmp_path / "a"


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_a_write_keeps_the_mode_and_the_symbolic_link(file):
    file.chmod(0o751)
    file.with_name("link").symlink_to("a")
    disk.write(str(file.with_name("link")), b"new")
    assert (tree(file.parent), file.stat().st_mode & 0o777) == ({"a": b"new", "link": "a"}, 0o751)


@pytest.mark.parametrize("data", [b"", b"n", b"new and longer"])
def test_a_write_keeps_a_hard_link(file, data):
    os.link(file, file.with_name("b"))
    disk.write(str(file), data)
    assert tree(file.parent) == {"a": data, "b": data}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_root_keeps_another_users_ownership(file):
    os.chown(file, 4242, 4343)
    disk.write(str(file), b"new")
    assert (file.read_bytes(), file.stat().st_uid, file.stat().st_gid) == (b"new", 4242, 4343)


@pytest.mark.parametrize("number", [errno.EPERM, errno.EBUSY])
def test_a_file_that_may_be_written_but_not_replaced_is_written_in_place(file, monkeypatch, number):
    monkeypatch.setattr(os, "replace", failing(number))
    disk.write(str(file), b"new")
    assert tree(file.parent) == {"a": b"new"}


def test_a_new_file_gets_its_folders_and_the_usual_mode(file):
    disk.write(str(file.parent / "b/c/new"), b"new")
    assert (file.parent / "b/c/new").stat().st_mode == file.stat().st_mode


@pytest.mark.parametrize("change", [lambda path: disk.write(path, b"new"), disk.remove])
def test_a_read_only_file_is_refused(file, change):
    file.chmod(0o444)
    with pytest.raises(OSError, match="read-only"):
        change(str(file))
    assert file.read_bytes() == b"old"


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_failed_write_leaves_only_the_old_file(file, monkeypatch, call):
    monkeypatch.setattr(os, call, failing(errno.ENOSPC))
    with pytest.raises(OSError, match="No space"):
        disk.write(str(file), b"new")
    assert tree(file.parent) == {"a": b"old"}


def test_a_full_disk_leaves_a_hard_link_as_it_was(file, monkeypatch):
    def write_one_byte(descriptor, data, offset, real=os.pwrite):
        monkeypatch.setattr(os, "pwrite", failing(errno.ENOSPC))
        return real(descriptor, data[:1], offset)

    os.link(file, file.with_name("b"))
    monkeypatch.setattr(os, "pwrite", write_one_byte)
    with pytest.raises(OSError, match="No space"):
        disk.write(str(file), b"new and longer")
    assert tree(file.parent) == {"a": b"old", "b": b"old"}
