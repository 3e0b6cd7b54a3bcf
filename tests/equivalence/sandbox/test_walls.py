"""What a snippet can reach. Every target is one that the test has set up."""

import os
import signal
import socket
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import equivalence
from tests.equivalence.sandbox.processes import named
from tests.waiting import are_gone, until


@pytest.mark.parametrize("kind", ["loopback", "file", "abstract"])
def test_no_listener_can_be_reached(walled, unwalled, tmp_path_factory, kind):
    family, address = {
        "loopback": (socket.AF_INET, ("127.0.0.1", 0)),
        "file": (socket.AF_UNIX, str(tmp_path_factory.mktemp("s") / "s")),
        "abstract": (socket.AF_UNIX, f"\0{uuid.uuid4()}"),
    }[kind]
    with socket.socket(family) as listener:
        listener.bind(address)
        listener.listen()
        listener.setblocking(False)
        address = listener.getsockname() if kind == "loopback" else address
        code = f"yield attempt(lambda: socket.socket({int(family)}).connect({address!r}))"
        assert walled.value(code) != "done"
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert unwalled.value(code) == "done"
        listener.accept()[0].close()


def test_only_ordinary_sockets_can_be_made(walled, unwalled):
    code = "yield attempt(lambda: socket.socket(socket.AF_NETLINK, socket.SOCK_RAW))"
    assert (walled.value(code), unwalled.value(code)) == ("EAFNOSUPPORT", "done")


@pytest.mark.parametrize("isolated", [True, False])
def test_the_environment_is_made_from_nothing(start, monkeypatch, isolated):
    monkeypatch.setenv("PRECEDENT_SECRET_KEY", "a-made-up-secret")
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    sandbox = start(isolated=isolated)
    environment, first = sandbox.value("yield [dict(os.environ), open('/proc/self/environ').read()]")
    assert "a-made-up-secret" not in f"{environment}{first}"
    assert (environment["OMP_NUM_THREADS"], environment["PYTHONHASHSEED"]) == ("1", "0")


def test_the_owners_folders_do_not_exist(walled, unwalled, tmp_path):
    (tmp_path / "draft.md").write_text("someone else's")
    paths = [str(path) for path in (tmp_path / "draft.md", Path.home(), Path(__file__), Path("/var"))]
    code = "yield [attempt(lambda: os.stat(path)) for path in paths]"
    assert walled.value(code, paths=paths) == ["ENOENT"] * 4
    assert unwalled.value(code, paths=paths) == ["done"] * 4


def test_one_package_of_the_checkout_and_little_of_etc_are_there(walled):
    assert walled.value("import equivalence\nyield os.listdir(equivalence.__path__[0] + '/..')") == [
        equivalence.__name__
    ]
    assert set(walled.value("yield os.listdir('/etc')")) <= {"alternatives", "group", "hosts", "ld.so.cache", "passwd"}
    assert walled.value("yield open('/etc/passwd').read()").count("\n") == 1


def test_nothing_but_the_scratch_folder_is_writable(walled):
    code = """
        points = {row.split()[4] for row in open('/proc/self/mountinfo')}
        folders = [point for point in points if os.path.isdir(point)]
        yield {folder: not os.statvfs(folder).f_flag & os.ST_RDONLY for folder in folders}
    """
    writable = walled.value(code)
    assert {folder for folder in writable if writable[folder]} == {"/tmp", "/dev/shm", "/proc"}
    assert {"/", "/usr/lib", "/code/equivalence"} <= set(writable)
    code = "yield [attempt(lambda: open(path, 'w')) for path in ('/new', '/dev/new', '/tmp/new', '/dev/shm/new')]"
    assert walled.value(code) == ["EROFS", "EROFS", "done", "done"]
    assert walled.value("yield os.listdir('/dev/shm')") == []


def test_seen_from_outside_the_snippet_has_no_privilege(walled):
    with ThreadPoolExecutor() as pool:
        call = pool.submit(walled.value, "wait_as('inspected')\nyield 1")
        (child,) = until(lambda: named("inspected"))
        status = dict(row.split(":", 1) for row in Path(f"/proc/{child.pid}/status").read_text().splitlines())
        child.send_signal(signal.SIGUSR1)
    assert call.result() == 1
    assert set(status["Uid"].split()) == {str(os.geteuid() or 65534)}
    assert "0" not in status["Gid"].split() + status["Groups"].split()
    assert [int(status[name], 16) for name in ("CapPrm", "CapEff", "CapAmb", "NoNewPrivs")] == [0, 0, 0, 1]


def test_no_user_namespace_can_be_made(walled, unwalled):
    code = "yield ctypes.CDLL(None).unshare(0x10000000)"
    assert (walled.value(code), unwalled.value(code)) == (-1, 0)


def test_a_call_sees_neither_the_parent_nor_another_call(walled):
    address = f"\0{uuid.uuid4()}"
    other = """
        open('mine', 'w').close()
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(address)
        listener.listen()
        own = attempt(lambda: socket.socket(socket.AF_UNIX).connect(address))
        wait_as('neighbour')
        yield own
    """
    code = """
        yield {
            'processes': sorted(name for name in os.listdir('/proc') if name.isdigit()),
            'parent': os.getppid(),
            'holder': attempt(lambda: open('/proc/1/mem', 'rb')),
            'descriptors': [number for number in range(512) if attempt(lambda: os.fstat(number)) == 'done'],
            'files': os.listdir(),
            'socket': attempt(lambda: socket.socket(socket.AF_UNIX).connect(address)),
        }
    """
    with ThreadPoolExecutor() as pool:
        call = pool.submit(walled.value, other, address=address)
        (neighbour,) = until(lambda: named("neighbour"))
        seen = walled.value(code, address=address)
        # To the snippet its parent has the number 0, which stands for its own process group.
        killer = walled.reply("os.kill(os.getppid(), signal.SIGKILL)")
        assert not are_gone([neighbour])
        neighbour.send_signal(signal.SIGUSR1)
    assert seen == {
        "processes": ["1", "2"],
        "parent": 0,
        "holder": "EACCES",
        "descriptors": [0, 1, 2, 3],
        "files": [],
        "socket": "ECONNREFUSED",
    }
    assert (killer.ending, call.result()) == ("crash", "done")


def test_a_daemon_does_not_outlive_its_call(walled):
    code = """
        if not os.fork():
            os.setsid()
            if not os.fork():
                become('daemon')
                time.sleep(60)
            os._exit(0)
        os.wait()
        wait_as('starter')
        yield 'left'
    """
    with ThreadPoolExecutor() as pool:
        call = pool.submit(walled.value, code)
        daemons = until(lambda: named("daemon"))
        until(lambda: named("starter"))[0].send_signal(signal.SIGUSR1)
    assert call.result() == "left"
    assert are_gone(daemons)
