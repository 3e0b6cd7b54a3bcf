import gzip
import io
import os
import stat

import pytest
from click.testing import CliRunner

from precedent.backup import BackupError, archive, files
from precedent.backup.archive import Archive, Header, Heading
from precedent.cli import main

HEADER = Header("1.0", "2024-03-01T10:00:00+00:00", "sqlite", ["app.0001_initial"], "0" * 16)
TABLES = [
    (Heading("notes", ["id", "text"], 9), [[1, "一\r\n行\u2028"], [2**63 - 1, None]]),
    (Heading("empty", ["id"], None), []),
    (Heading("last", ["id"], 1), [[1]]),
]


def written():
    archive.write(stream := io.BytesIO(), HEADER, TABLES)
    return stream.getvalue()


PACKED = written()
PLAIN = gzip.decompress(PACKED)
LINES = PLAIN.splitlines(keepends=True)


def contents(data):
    found = Archive(io.BytesIO(data))
    return found.header, found.rows, [(heading, list(rows)) for heading, rows in found.tables()]


WHOLE = {"packed": PACKED, "unpacked": PLAIN, "CRLF": PLAIN.replace(b"\n", b"\r\n"), "blank end": PLAIN + b"\n\r\n"}


@pytest.mark.parametrize("data", WHOLE.values(), ids=WHOLE)
def test_what_is_written_is_read(data):
    assert contents(data) == (HEADER, 3, TABLES)


@pytest.mark.parametrize("data", [PACKED, PLAIN], ids=["packed", "unpacked"])
def test_no_cut_and_no_flipped_bit_goes_unnoticed(data):
    for place in range(len(data)):
        with pytest.raises(BackupError):
            contents(data[:place])
        try:
            found = contents(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
        except BackupError:
            continue
        # gzip's own header has bytes that mean nothing.
        assert found == (HEADER, 3, TABLES)


REFUSED = {
    "empty": (b"", "not a backup"),
    "a database": (b"SQLite format 3\0", "not a backup"),
    "an export": (gzip.compress(b"[]"), "not a backup"),
    "half": (PACKED[:-40], "cut short"),
    "no manifest": (b"".join(LINES[:-1]), "cut short"),
    "a wrong CRC": (PACKED[:-8] + bytes(8), "does not unpack"),
    "twice": (PACKED * 2, "something follows"),
    "a changed row": (PLAIN.replace(b"[1]", b"[2]"), "checksum of 'last'"),
    "a lost row": (b"".join(LINES[:2] + LINES[3:]), "checksum of 'notes'"),
    "a lost table": (b"".join(LINES[:-3] + LINES[-1:]), "table of its manifest is missing"),
    "a newer format": (PLAIN.replace(b'backup":1', b'backup":2'), "format 2.*upgrade Precedent"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(BackupError, match=cause):
        contents(data)


def test_the_command_refuses_with_status_2():
    done = CliRunner().invoke(main, ["restore", "-"], input=PACKED[:-40])
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr == "Error: The backup is cut short: its end is missing.\nNothing was changed.\n"


def test_a_missing_database_is_not_made_in_order_to_back_it_up(tmp_path):
    settings = {"PRECEDENT_DATA_DIR": str(tmp_path / "mistyped"), "DATABASE_URL": ""}
    done = CliRunner().invoke(main, ["backup", str(tmp_path / "file")], env=settings)
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "There is no database at" in done.stderr


@pytest.mark.parametrize("before", [PACKED, PACKED[:-40], b""], ids=["whole", "cut", "empty"])
def test_an_earlier_backup_is_replaced_only_by_a_whole_one(tmp_path, before):
    (path := tmp_path / "backup").write_bytes(before)
    with pytest.raises(OSError, match="full"), files.replacing(path) as file:
        file.write(b"half")
        raise OSError("The disk is full.")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)
    with files.replacing(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)


def test_nothing_else_is_replaced(tmp_path):
    (tmp_path / "notes").write_text("Mine.")
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("notes", "is not a backup"), ("pipe", "not a plain file"), (".", "not a plain file")):
        with pytest.raises(BackupError, match=cause), files.replacing(tmp_path / name):
            pass
    assert (tmp_path / "notes").read_text() == "Mine."
