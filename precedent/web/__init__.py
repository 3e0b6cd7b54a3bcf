"""The web app under gunicorn: `gunicorn --config python:precedent.web.config`."""
