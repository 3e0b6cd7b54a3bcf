import json
import re
from html import unescape

import pytest

from tests.conventions.fixtures import EXAMPLES
from tests.server.processes import run

SHOWN = re.compile(
    r'data-convention="(.*?)".*?class="badge (\w+)".*?class="place">(\d+):(\d+)<.*?class="message">(.*?)</p>', re.DOTALL
)


@pytest.mark.parametrize("name", ["api-page.rst", "mapping-page.md", "guide.md", "rfc.md", "kernel.cc"])
def test_the_command_line_rest_and_the_page_agree(client, catalogue, tmp_path, name):
    (tmp_path / "precedent.toml").touch()  # The nearest settings win, so none from further up apply.
    path = tmp_path / name
    path.write_bytes((EXAMPLES / name).read_bytes())
    draft = {"path": str(path), "content": path.read_text(encoding="utf-8")}
    printed = json.loads(run(tmp_path, "check", str(path), "--format", "json", "--lang", "en").stdout)
    assert printed["findings"]
    assert client.post("/api/v1/validate/?lang=en", draft, "application/json").json() == printed
    page = client.post("/check/?lang=en", {**draft, "content": draft["content"].replace("\n", "\r\n")}).text
    assert [tuple(map(unescape, row)) for row in SHOWN.findall(page)] == [
        tuple(str(finding[field]) for field in ("convention", "severity", "line", "column", "message"))
        for finding in printed["findings"]
    ]
