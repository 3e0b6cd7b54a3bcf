"""What comes back from a call, and the words for how it ended."""

import signal
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from equivalence.language import Text
from equivalence.sandbox.limits import CONTAINERS, FILES, GIB, MIB, Limits


class Ending(StrEnum):
    FINISHED = "finished"
    TIME = "time"
    MEMORY = "memory"
    PROCESSES = "processes"
    DISK = "disk"
    OUTPUT = "output"
    CRASH = "crash"


@dataclass(frozen=True, slots=True)
class Reply:
    """`messages` holds all that was yielded before the end. The snippet can forge them: check their shape."""

    messages: list[Any]
    ending: Ending
    detail: Text


FINISHED = Text("运行结束。", "The run finished.")
GARBAGE = Text("运行发回了无法读取的数据。", "The run sent back data that cannot be read.")
PARENT_LOST = Text("运行两次使沙箱终止。", "The run brought the sandbox down twice.")


def over_limit(ending: Ending, limits: Limits) -> Text:
    memory, disk, output = _size(limits.memory), _size(limits.disk), _size(limits.output)
    zh, en = {
        Ending.TIME: (f"时间上限（{limits.seconds:g} 秒）", f"time limit of {limits.seconds:g} s"),
        Ending.MEMORY: (f"内存上限（{memory}）", f"memory limit of {memory}"),
        Ending.PROCESSES: (
            f"进程与线程数上限（{limits.processes} 个）",
            f"limit of {limits.processes} processes and threads",
        ),
        Ending.DISK: (f"磁盘上限（{disk} 或 {FILES:,} 个文件）", f"disk limit of {disk} or {FILES:,} files"),
        Ending.OUTPUT: (
            f"输出上限（{output} 或 {CONTAINERS:,} 个列表与对象）",
            f"output limit of {output} or {CONTAINERS:,} lists and objects",
        ),
    }[ending]
    return Text(f"运行超出了{zh}。", f"The run went over the {en}.")


def exited(code: int) -> Text:
    """A negative code is a signal, as in `subprocess`."""
    if code >= 0:
        return Text(f"进程提前退出，退出码为 {code}。", f"The process left early, with exit code {code}.")
    name = next((known.name for known in signal.Signals if known == -code), str(-code))
    return Text(f"进程被信号 {name} 终止。", f"The process was ended by signal {name}.")


def raised(error: str) -> Text:
    error = printable(error[:500])
    return Text(f"运行因异常而中止：{error}", f"The run ended with an exception: {error}")


def printable(text: str) -> str:
    """One line that is safe for a terminal and a database."""
    return "".join(character if character.isprintable() else " " for character in text).strip()


def _size(size: int) -> str:
    for unit, name in ((GIB, "GiB"), (MIB, "MiB"), (1024, "KiB")):
        if size >= unit:
            return f"{size / unit:.4g} {name}"
    return f"{size} B"
