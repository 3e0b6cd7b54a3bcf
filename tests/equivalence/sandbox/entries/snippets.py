"""What the tests run inside a sandbox."""

import textwrap


def run(request):
    """Runs the request's code as the body of a generator, with its other keys as variables."""
    names = dict(request)
    body = textwrap.indent(textwrap.dedent(names.pop("code")), "    ")
    exec(f"import ctypes, mmap, os, signal, socket, sys, time\ndef snippet():\n    yield from ()\n{body}", names)
    yield from names["snippet"]()


def import_frameworks():
    import paddle  # noqa: F401
    import torch  # noqa: F401
