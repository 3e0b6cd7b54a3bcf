"""The application, for `precedent serve` and any other WSGI server."""

import os
import sys
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core.exceptions import ImproperlyConfigured, TooManyFieldsSent
from django.core.handlers.wsgi import WSGIRequest
from django.core.wsgi import get_wsgi_application

from precedent.environment import prepare_data_dir


def _with_readable_content_type(application: WSGIApplication) -> WSGIApplication:
    """Before any middleware, Django decodes its parameters, and the query in its charset. Either may raise.

    The media type alone still says what the body is.
    """

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        media_type, _, parameters = environ.get("CONTENT_TYPE", "").partition(";")
        if parameters:
            try:
                WSGIRequest(dict(environ))
            except (ValueError, LookupError, TooManyFieldsSent):
                environ["CONTENT_TYPE"] = media_type
        return application(environ, start_response)

    return call


os.environ["DJANGO_SETTINGS_MODULE"] = "precedent.settings"
try:
    prepare_data_dir()
    application = _with_readable_content_type(get_wsgi_application())
except ImproperlyConfigured as error:
    print(f"Error: {error}", file=sys.stderr)
    # With any other status, gunicorn would start this process again and again.
    sys.exit(3)
