"""What each write sends: valid, so that a refusal can only be about who sent it."""

import io
import json
import zipfile
from dataclasses import dataclass

from conventions.models import Convention
from conventions.transfer import archives
from tests.access.world import PASSWORD, PUBLIC, marked, page
from tests.conventions.test_admin import Filled
from tests.reviews import payloads
from validator.rulebook import digest


@dataclass(frozen=True)
class File:
    name: str
    content: str | bytes


_NEW_PASSWORD = dict.fromkeys(("password1", "password2", "new_password1", "new_password2"), "quite another phrase")
_TEXT = {"path": marked("sent") + ".md", "content": page("sent")}
_VALIDATE = {**_TEXT, "repository": PUBLIC, "kind": "guide", "edition": "2025", "ignore": ["zh-*"], "lines": [[1, 9]]}
_MARK = {**_VALIDATE, "convention": "mined-rule", "line": 3, "column": 4, "mark": "wrong", "remark": marked("sent")}
_DELIVERY = {
    "action": "created",
    "comment": payloads.inline(400, repo=PUBLIC),
    "pull_request": payloads.pull(),
    "repository": {"full_name": PUBLIC, "id": 100, "private": False},
}
_FIXED = {
    "": {},
    "draft": {**_TEXT, "device": "cpu", "repository": PUBLIC, "kind": "guide"},
    "file": {"file": File(marked("sent") + ".md", page("sent"))},
    "device": {"device": "cpu"},
    "pull": {"url": f"{PUBLIC}#9"},
    "idea": {"title": marked("sent"), "text": marked("sent"), "link": "https://example.org/a"},
    "upload": {
        "files": File(marked("sent"), json.dumps([payloads.inline(400, repo=PUBLIC)])),
        "text": "",
        "repository": PUBLIC,
        "number": "7",
    },
    "name": {"name": marked("sent")},
    "email": {"email": "new@example.org", "password": PASSWORD},
    "password": {"oldpassword": PASSWORD, **_NEW_PASSWORD},
    "admin_password": {"old_password": PASSWORD, **_NEW_PASSWORD},
    "sign_in": {"username": "other", "password": PASSWORD, "next": "/"},
    "register": {"username": "newcomer", "email": "new@example.org", "about": marked("sent"), **_NEW_PASSWORD},
    "signed": _DELIVERY,
    "unsigned": _DELIVERY,
    "validate": _VALIDATE,
    "batch": {"files": [{**_TEXT, "lines": [[1, 9]], "kind": "guide"}], "repository": PUBLIC, "select": ["mined-rule"]},
    "mark": _MARK,
    "mined_mark": {**_MARK, "convention": "minedsecret-rule"},
    "reopen": {"reopen": "1"},
    "confirm": {"post": "yes"},
}
_PROSE = {f"{part}_{language}": marked("sent") for part in ("title", "rule", "rationale") for language in ("zh", "en")}
_POSITION = {"statement_en": marked("sent"), "evidence-TOTAL_FORMS": "0", "evidence-INITIAL_FORMS": "0"}
_POSITIONS = {f"positions-{n}-{name}": value for n in (0, 1) for name, value in _POSITION.items()}
# What is typed into an admin's form, beside what it shows.
_TYPED = {
    "add:user": {"username": "newcomer", **_NEW_PASSWORD},
    "add:group": {"name": marked("sent")},
    "add:token": {"user": "{user}", "name": marked("sent")},
    "add:invitation": {"note": marked("sent")},
    "add:convention": {"slug": "new-rule", "kinds": "guide", **_PROSE},
    "add:dispute": {"slug": "new-dispute", "question_en": marked("sent"), "positions-TOTAL_FORMS": "2"} | _POSITIONS,
    "add:repository": {"name": "example/new"},
    "add:removedperson": {"login": "someone", "confirmed": "1"},
    "save:user": {"username": "renamed"},
    "save:convention": {"title_en": marked("sent")},
    "save:dispute": {"question_en": marked("sent")},
    "save:proposal": {"decision": "accept"},
}


def body_for(row, asker):
    names = asker.world.names
    kind, _colon, rest = row.body.partition(":")
    if kind == "action":
        action, model = rest.split(":")
        return {"action": action, "_selected_action": str(names[model]), "post": "yes"}
    if kind in ("add", "save"):
        if not {"does"} & set(row.outcomes.values()):
            return {"name": "sent"}
        shown = Filled(asker.ask("superuser", "GET", asker.address(row)).text).fields
        typed = {key: value.replace("{user}", str(names["user"])) for key, value in _TYPED.get(row.body, {}).items()}
        del shown["csrfmiddlewaretoken"]
        return shown | typed
    if kind == "click":
        return {"wrong": names["ticket"], names["remark_field"]: marked("sent")}
    if kind == "activate":
        return {"tested": digest(Convention.objects.get(pk=names["proposed"]).as_value())}
    if kind == "archive":
        return {"archive": File("rulebook.zip", archive("A new title")), "overwrite": "on"}
    return _FIXED[kind]


def archive(title):
    """The rulebook's own export, with the title of one convention written anew, as it stands."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archives.packed(False))) as old, zipfile.ZipFile(packed, "w") as new:
        for name in filter(lambda name: "no-utilize" in name, old.namelist()):
            new.writestr(name, old.read(name).decode().replace("Use use", title).encode(errors="surrogatepass"))
    return packed.getvalue()
