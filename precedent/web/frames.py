"""Room for a request's frames.

CPython keeps frames in chunks of 16 KB, and returns a chunk to the system as soon as it is empty. Django's stack is
several chunks deep, so a request mapped and unmapped some sixty. One large frame brings a chunk that holds them all.
"""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# 256 KB, which are never touched. A chunk's size is a power of two, so as much again is left for the frames above.
_SLOTS = 2**15


def with_room_for_frames(application: WSGIApplication) -> WSGIApplication:
    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return application(environ, start_response)

    call.__code__ = call.__code__.replace(co_stacksize=_SLOTS)
    return call
