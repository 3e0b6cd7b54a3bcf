"""What goes in and what comes back, with walls and without."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from equivalence.sandbox import Ending, Limits
from equivalence.sandbox.channel import YIELDED, Garbage, Reader, TooMuch, line
from equivalence.sandbox.limits import CONTAINERS, DEPTH


@pytest.fixture(params=["started", "copied", "unwalled"])
def sandbox(request):
    return request.getfixturevalue(request.param)


def test_values_come_back_in_order(sandbox):
    value = {"文": ['"[\\', None, 1.5, True, "\n"]}
    reply = sandbox.reply("yield value\nyield float('inf')\nyield float('nan')", value=value)
    assert reply.ending is Ending.FINISHED
    assert reply.messages[:2] == [value, math.inf]
    assert math.isnan(reply.messages[2])


def test_a_request_and_a_reply_may_be_larger_than_any_buffer(sandbox):
    assert sandbox.value("yield text * 2", text="x" * 4_000_000) == "x" * 8_000_000


def test_what_is_printed_goes_nowhere(sandbox):
    assert sandbox.value("print('y1\\n' * MIB)\nos.write(2, b'y2\\n')\nyield sys.stdin.read()") == ""


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("ctypes.string_at(0)", "SIGSEGV"),
        ("os.abort()", "SIGABRT"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "SIGKILL"),
        ("os.kill(os.getpid(), signal.SIGSTOP)", "SIGSTOP"),
        ("os._exit(0)", "exit code 0"),
        ("os._exit(7)", "exit code 7"),
        ("sys.exit(3)", "SystemExit: 3"),
        ("raise ValueError('a\\x1b\\0\\ud800b')", "ValueError: a   b"),
        ("yield object()", "not JSON serializable"),
        ("os.write(3, b'\\x80\\x04 not JSON\\n')\ntime.sleep(600)", "cannot be read"),
        ("os.close(3)", "exit code 1"),
    ],
)
def test_a_crash_is_named_and_keeps_the_earlier_messages(sandbox, code, words):
    reply = sandbox.reply(f"yield 'before'\n{code}")
    assert (reply.ending, reply.messages) == (Ending.CRASH, ["before"])
    assert words in reply.detail.en
    assert not reply.detail.zh.isascii()


def test_a_fork_of_the_snippet_does_not_answer_too(sandbox):
    assert sandbox.value("if pid := os.fork():\n    os.waitpid(pid, 0)\nyield 'once'") == "once"


def test_threads_get_their_own_replies(sandbox):
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda number: sandbox.value("yield number", number=number), range(24))
    assert list(answers) == list(range(24))


def test_a_call_leaves_no_state_and_no_file_to_the_next(sandbox):
    code = """
        yield [hasattr(os, 'mark'), os.listdir(), os.listdir(os.environ['HOME'])]
        os.mark = open('left', 'w')
    """
    assert sandbox.value(code) == sandbox.value(code) == [False, [], []]


def test_the_warm_up_runs_once_and_before_the_fork(start):
    sandbox = start(warm="snippets:warm")
    code = "import snippets\nyield [pid == os.getpid() for pid in snippets.warmed_in]"
    assert sandbox.value(code) == sandbox.value(code) == [False]


def test_both_frameworks_compute_after_the_forks_and_share_no_memory_with_the_template(start, templates):
    code = """
        paddle, torch = sys.modules['paddle'], sys.modules['torch']
        answers = [[row for row in open('/proc/self/maps') if row.split()[1][1::2] == 'ws']]
        for x in (torch.ones(2, 2, requires_grad=True), paddle.to_tensor([[1.0, 1.0]] * 2, stop_gradient=False)):
            (x @ x).sum().backward()
            answers.append(x.grad.tolist())
        # Paddle loads LAPACK only now, by a path that it works out for itself.
        answers.append(sorted(paddle.linalg.eigvals(paddle.diag(paddle.to_tensor([2.0, 3.0]))).real().tolist()))
        loader = torch.utils.data.DataLoader(range(4), batch_size=2, num_workers=1)
        yield [*answers, [batch.tolist() for batch in loader]]
    """
    gradient = [[4, 4], [4, 4]]
    sandbox = start(warm="snippets:import_frameworks", templates=templates)
    assert sandbox.value(code) == [[], gradient, gradient, [2, 3], [[0, 1], [2, 3]]]


def read(data):
    reader = Reader(Limits().output)
    reader.feed(data)
    return reader.messages


def test_depth_is_bounded_but_brackets_in_strings_do_not_count():
    assert read(b"y" + b"[" * DEPTH + b"]" * DEPTH + b"\n")
    texts = ["\\", "[" * 1000, '\\"{' * 1000]
    assert read(line(YIELDED, texts)) == [texts]
    for depth in (DEPTH + 1, 200_000):
        with pytest.raises(Garbage):
            read(b'y["\\\\",' + b"[" * (depth - 1) + b"]" * depth + b"\n")


def test_small_json_that_would_be_large_in_memory_is_refused():
    with pytest.raises(TooMuch):
        read(b"y[" + b"{}," * CONTAINERS + b"0]\n")


@pytest.mark.parametrize(
    "data", [b"\n", b"y\n", b"x1\n", b"y\xff\n", b"rnull\ny1\n", b"y" + b"9" * 5000 + b"\n"], ids=range(6)
)
def test_a_line_out_of_form_is_garbage(data):
    with pytest.raises(Garbage):
        read(data)
