"""Chunked request bodies. gunicorn passes them on with no length, and Django then reads nothing."""

from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# Above every limit of `limit_body`, so that a request which is somewhat too large gets our explanation.
MAX_BUFFERED_BODY = 64 * 1024 * 1024
_IN_MEMORY = 1024 * 1024


def with_known_length(application: WSGIApplication) -> WSGIApplication:
    """A body that is cut off at the buffer's end is still over its limit, and is refused like any other."""

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "chunked" not in environ.get("HTTP_TRANSFER_ENCODING", "").lower():
            return application(environ, start_response)
        with SpooledTemporaryFile(_IN_MEMORY) as body:
            while body.tell() < MAX_BUFFERED_BODY and (part := environ["wsgi.input"].read(64 * 1024)):
                body.write(part)
            environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
            del environ["HTTP_TRANSFER_ENCODING"]
            body.seek(0)
            return application(environ, start_response)

    return call
