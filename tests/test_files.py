import os
import stat

import pytest

from tables import patients, refusal, saved
from workbench.errors import Refusal
from workbench.system.files import ChangedElsewhere, LastSeen, atomic_write

posix = pytest.mark.skipif(os.name != "posix", reason="it needs links and modes")


def write(path, content=b"new", last_seen=None):
    with atomic_write(path, last_seen) as stream:
        stream.write(content)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "file.csv").write_bytes(b"old")
    return tmp_path / "file.csv"


def test_a_read_only_file_is_refused(path):
    path.chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        write(path)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_a_command_says_so_before_it_works(path, capsys, monkeypatch):
    path.chmod(0o444)
    monkeypatch.setattr("workbench.cli.compare.run", lambda arguments: pytest.fail("it ran"))
    table = saved(patients(), path.with_name("table.csv"))
    assert "read-only" in refusal(capsys, "compare", table, "-o", path)
    assert "could not be saved" in refusal(capsys, "compare", table, "-o", path.parent / "absent" / "a.csv")


@posix
@pytest.mark.parametrize("name", ["file.csv", "not-yet.csv"])
def test_a_link_is_written_through(path, name):
    link = path.parent / "links" / "link"
    link.parent.mkdir()
    link.symlink_to(f"../{name}")
    write(link)
    assert link.is_symlink()
    assert path.with_name(name).read_bytes() == b"new"


@posix
def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(Refusal, match="could not be saved"):
        write(tmp_path / "loop")
    assert (tmp_path / "loop").is_symlink()


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o666])
def test_the_mode_and_the_owners_stay(path, mode):
    path.chmod(mode)
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    before = path.stat()
    write(path)
    after = path.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


@posix
def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write(pipe)
    assert os.read(reader, 9) == b"new"
    os.close(reader)
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_a_change_is_told_by_the_content_even_while_writing(path):
    last_seen = LastSeen.now(path)
    os.utime(path, (1, 1))
    write(path, b"one", last_seen)
    write(path, b"two", last_seen)
    with pytest.raises(ChangedElsewhere), atomic_write(path, last_seen):
        path.write_bytes(b"six")
    assert path.read_bytes() == b"six"
    assert list(path.parent.iterdir()) == [path]
    path.unlink()
    write(path, b"ten", last_seen)
    assert path.read_bytes() == b"ten"
