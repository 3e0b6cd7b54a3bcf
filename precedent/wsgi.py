"""The application, for `precedent serve` and any other WSGI server."""

import os
import sys
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core.exceptions import ImproperlyConfigured
from django.core.wsgi import get_wsgi_application
from django.utils.http import parse_header_parameters

from precedent.environment import prepare_data_dir


def _with_readable_content_type(application: WSGIApplication) -> WSGIApplication:
    """Django raises on a parameter that it cannot decode. The media type alone still says what the body is."""

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        try:
            parse_header_parameters(environ.get("CONTENT_TYPE", ""))
        except (ValueError, LookupError):
            environ["CONTENT_TYPE"] = environ["CONTENT_TYPE"].partition(";")[0]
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
