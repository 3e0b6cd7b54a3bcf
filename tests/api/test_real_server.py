"""What only a running server can show."""

import json
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request

import pytest
from click.testing import CliRunner

from precedent.commands.check import check
from tests.server.processes import environment, fetch, serving, with_database

DOCS = Path(__file__).parents[2] / "docs" / "rest-api.md"
DRAFT = "\ufeff😀请先安装,再运行Paddle示例。\r\n\r\n# 安装\r\n\r\n😀请先安装,再运行`a,b`。\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = with_database(tmp_path_factory.mktemp("rest"))
    with serving(folder, "--no-workers", PRECEDENT_CORS_ORIGINS="*") as running:
        yield running


def test_the_plugin_of_the_docs_prints_and_fixes_what_check_does(server, tmp_path, monkeypatch):
    (source,) = re.findall(r"```python\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
    assert len(source.splitlines()) <= 20
    monkeypatch.chdir(tmp_path)
    for name, text in {"plugin.py": source, "precedent.toml": "", "指南.md": DRAFT, "twin.md": DRAFT}.items():
        Path(name).write_bytes(text.encode())
    findings = json.loads(CliRunner().invoke(check, ["twin.md", "--format", "json", "--lang", "zh"]).stdout)["findings"]
    CliRunner().invoke(check, ["twin.md", "--fix"])

    # -I -S: with nothing but the standard library.
    command = [sys.executable, "-I", "-S", "-X", "utf8", "plugin.py", server.origin, "指南.md"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", timeout=60, check=True).stdout

    assert printed.splitlines() == ["指南.md:{line}:{column}: {severity}: {message}".format(**one) for one in findings]
    assert Path("指南.md").read_bytes() == Path("twin.md").read_bytes()
    assert Path("指南.md").read_bytes().decode().startswith("\ufeff😀请先安装，再运行 Paddle 示例。\r\n")


def test_the_setting_opens_the_api_to_other_sites(server):
    with fetch(Request(f"{server.origin}/api/v1/disputes/", headers={"Origin": "https://editor.example"})) as answer:
        assert answer.headers["Access-Control-Allow-Origin"] == "*"


@pytest.mark.parametrize(("length", "status", "code"), [(str(2**27), 413, "too_large"), ("many", 400, "parse_error")])
def test_what_never_reaches_django_is_refused_in_the_same_shape(server, length, status, code):
    with closing(HTTPConnection(server.origin.removeprefix("http://"), timeout=60)) as connection:
        connection.request("POST", "/api/v1/validate/", headers={"Content-Length": length})
        answer = connection.getresponse()
        error = json.load(answer)
    assert (answer.status, error["code"], list(error)) == (status, code, ["code", "detail", "fields"])


def test_a_content_type_with_an_undecodable_parameter_is_no_server_error(server):
    for parameter in ["name*=unknown''%41", *(f"charset={name}" for name in ("hex", "rot13", "undefined", "idna"))]:
        headers = {"Content-Type": f"application/json; {parameter}"}
        with fetch(Request(f"{server.origin}/api/v1/validate/?a=%41", b'{"content": ""}', headers)) as answer:
            assert json.load(answer)["findings"] == [], parameter
    crowded = Request(f"{server.origin}/api/v1/search/?{'a&' * 10_001}", None, {"Content-Type": "a/b; charset=utf-8"})
    with pytest.raises(HTTPError, match="400"):
        fetch(crowded)


def test_another_wsgi_server_gets_the_same_application(tmp_path):
    script = """
from wsgiref.util import setup_testing_defaults
from precedent.wsgi import application
setup_testing_defaults(environ := {"PATH_INFO": "/api/v1/none/", "CONTENT_TYPE": "text/plain; name*=unknown''%41"})
application(environ, lambda status, headers: print(status))
"""
    done = subprocess.run([sys.executable, "-c", script], env=environment(tmp_path), capture_output=True, text=True)
    assert done.stdout.startswith("404"), done.stderr
