"""Two snippets that claim to do the same thing."""

from typing import Literal, NamedTuple

Framework = Literal["torch", "paddle"]
FRAMEWORKS: tuple[Framework, ...] = ("torch", "paddle")
Device = Literal["cpu", "gpu"]


class Pair(NamedTuple):
    """`signature` is PyTorch's, as the page gives it. It only helps to choose inputs."""

    torch: str
    paddle: str
    signature: str = ""

    def code(self, framework: Framework) -> str:
        return self.torch if framework == "torch" else self.paddle
