"""Each limit, with a snippet that stays under it and one that goes over. All of them are bounded by themselves."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from equivalence.sandbox import Ending, Limits, Templates
from equivalence.sandbox.limits import FILES, MIB
from tests.equivalence.sandbox.conftest import Snippets
from tests.equivalence.sandbox.processes import named
from tests.waiting import until

LOW = Limits(memory=96 * MIB, processes=8, disk=64 * MIB, output=MIB)
# A snippet that should be caught waits for it. One that should pass is measured when it leaves, and in a short nap.
CAUGHT, PASSES = 600, 0.1


@pytest.fixture(scope="module")
def tight_started():
    with Snippets(limits=LOW) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def tight_copied():
    with closing(Templates()) as templates, Snippets(limits=LOW, templates=templates) as sandbox:
        yield sandbox


@pytest.fixture(params=["tight_started", "tight_copied"])
def tight(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def tight_unwalled():
    with Snippets(limits=LOW, isolated=False) as sandbox:
        yield sandbox


@pytest.fixture(params=["tight_started", "tight_copied", "tight_unwalled"])
def either(request):
    return request.getfixturevalue(request.param)


def assert_limited(sandbox, code, *, under, over, ending, words):
    code = f"{code.rstrip()}\n        time.sleep(nap)"
    caught = sandbox.reply(code, amount=over, nap=CAUGHT)
    assert caught.ending is ending
    assert words in caught.detail.en
    assert sandbox.reply(code, amount=under, nap=PASSES).ending is Ending.FINISHED


@pytest.mark.parametrize("wait", ["while True: pass", "os.close(3); time.sleep(600)"])
def test_time(either, wait):
    code = f"signal.signal(signal.SIGTERM, signal.SIG_IGN)\n{wait}"
    reply = either.reply(code, seconds=0.2)
    assert (reply.ending, reply.detail.en) == (Ending.TIME, "The run went over the time limit of 0.2 s.")
    assert "0.2 秒" in reply.detail.zh


IN_ONE_PROCESS = """
        held = b'x' * (amount * MIB)
"""
IN_FOUR_PROCESSES = """
        for _ in range(4):
            if not os.fork():
                held = b'x' * (amount * MIB // 4)
                time.sleep(60)
"""
AFTER_THE_MAIN_THREAD_HAS_LEFT = """
        def hold():
            while 'zombie' not in open('/proc/self/status').read():
                time.sleep(0.001)
            held = b'x' * (amount * MIB)
            time.sleep(60)
        if not os.fork():
            threading.Thread(target=hold).start()
            ctypes.CDLL(None).pthread_exit(None)
"""
HALF_IN_A_DELETED_FILE = """
        file = open('/dev/shm/file', 'wb')
        os.unlink(file.name)
        os.posix_fallocate(file.fileno(), 0, amount * MIB // 2)
        held = b'x' * (amount * MIB // 2)
"""
IN_SOCKETS = """
        pairs = [socket.socketpair() for _ in range(2 * amount)]
        for pair in pairs:
            for end in pair:
                end.send(bytes(MIB), socket.MSG_DONTWAIT)
"""


@pytest.mark.parametrize("code", [IN_ONE_PROCESS, IN_FOUR_PROCESSES], ids=["one process", "four processes"])
def test_memory(either, code):
    assert_limited(either, code, under=20, over=120, ending=Ending.MEMORY, words="96 MiB")


@pytest.mark.parametrize(
    "code", [AFTER_THE_MAIN_THREAD_HAS_LEFT, HALF_IN_A_DELETED_FILE, IN_SOCKETS], ids=["thread", "file", "sockets"]
)
def test_memory_that_is_easy_to_miss(tight, code):
    assert_limited(tight, code, under=20, over=110, ending=Ending.MEMORY, words="96 MiB")


def test_memory_that_forks_share_counts_once(tight):
    code = """
        held = b'x' * (40 * MIB)
        for _ in range(4):
            if not os.fork():
                time.sleep(60)
        time.sleep(0.1)
    """
    assert tight.reply(code).ending is Ending.FINISHED


def test_a_far_too_large_allocation_is_refused_at_once(either):
    assert either.reply("bytes(4096 * MIB)").ending is Ending.MEMORY


@pytest.mark.parametrize(
    "action",
    ["os.memfd_create('m')", "mmap.mmap(-1, 4096)", "mmap.mmap(os.open('/dev/zero', os.O_RDWR), 4096)"],
)
def test_memory_that_could_not_be_counted_is_refused(tight, tight_unwalled, action):
    code = f"yield attempt(lambda: {action})"
    assert tight.value(code) in ("EPERM", "ENODEV")
    assert tight_unwalled.value(code) == "done"


def test_system_v_memory_is_refused(tight, tight_unwalled):
    code = """
        libc = ctypes.CDLL(None)
        segment = libc.shmget(0, 4096, 0o600)
        yield segment >= 0 and libc.shmctl(segment, 0, None) == 0
    """
    assert (tight.value(code), tight_unwalled.value(code)) == (False, True)


def test_a_socket_cannot_grow(tight, tight_unwalled):
    code = """
        end, option = socket.socket(socket.AF_UNIX), (socket.SOL_SOCKET, socket.SO_SNDBUF)
        before = end.getsockopt(*option)
        end.setsockopt(*option, before)
        yield end.getsockopt(*option) > before
    """
    assert (tight.value(code), tight_unwalled.value(code)) == (False, True)


FORKS = """
        for count in range(amount):
            if attempt(lambda: os.fork() or time.sleep(60)) != 'done':
                break
"""
THREADS = """
        for count in range(amount):
            try:
                threading.Thread(target=time.sleep, args=[60]).start()
            except RuntimeError:
                break
"""


@pytest.mark.parametrize("code", [FORKS, THREADS], ids=["forks", "threads"])
def test_processes(either, code):
    assert_limited(either, code, under=7, over=12, ending=Ending.PROCESSES, words="8 processes")


def test_the_kernel_refuses_forks_without_waiting_for_the_parent(tight):
    code = """
        resource.setrlimit(resource.RLIMIT_NPROC, (3, limit := resource.getrlimit(resource.RLIMIT_NPROC)[1]))
        yield [limit, [attempt(lambda: os.fork() or time.sleep(60)) for _ in range(4)]]
    """
    assert tight.value(code) == [9, ["done", "done", "EAGAIN", "EAGAIN"]]


def test_calls_do_not_use_up_each_others_processes(tight):
    code = f"{FORKS}        wait_as('full')\n        yield 'released'"
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(tight.value, code, amount=7) for _ in range(2)]
        until(lambda: len(named("full")) == 2)
        assert [len(child.children()) for child in named("full")] == [7, 7]
        for child in named("full"):
            child.send_signal(signal.SIGUSR1)
    assert [call.result() for call in calls] == ["released"] * 2


def test_disk_covers_tmp_and_shm_together(tight):
    code = """
        for path in ('/tmp/a', '/dev/shm/b'):
            with open(path, 'wb', buffering=0) as file:
                attempt(lambda: [file.write(bytes(MIB)) for _ in range(amount // 2)])
    """
    assert_limited(tight, code, under=40, over=80, ending=Ending.DISK, words="64 MiB")


def test_disk_covers_empty_files(tight):
    code = """
        attempt(lambda: [os.mknod(str(name)) for name in range(amount)])
    """
    assert_limited(tight, code, under=100, over=FILES + 1, ending=Ending.DISK, words="10,000 files")


def test_output_keeps_what_came_before(either):
    code = "for _ in range(amount):\n    yield 'x' * 100_000"
    reply = either.reply(f"{code}\ntime.sleep(600)", amount=30)
    assert (reply.ending, len(reply.messages)) == (Ending.OUTPUT, 10)
    assert "1 MiB" in reply.detail.en
    assert either.reply(code, amount=10).ending is Ending.FINISHED


def test_output_covers_a_line_that_never_ends(either):
    assert either.reply("os.write(3, b'y' * 2 * MIB)\ntime.sleep(600)").ending is Ending.OUTPUT


@pytest.mark.parametrize("value", [0, -1, float("inf"), float("nan")])
def test_a_limit_cannot_be_switched_off(value):
    with pytest.raises(ValueError, match="disk"):
        Limits(disk=value)
