"""Who may do what. A new route needs a line here.

The author owns the drafts and the token. The other is a contributor like the author. The reader is a contributor who is
granted the private repository. The maintainer is staff, in the group "Precedent maintainers". A sixth outcome is the
superuser's. What stands in braces comes from world.py, and a last word in brackets names a body in bodies.py.

    ok       200, and no row changes           does    accepted, and a row changes
    moved    sent on, and no row changes       login   asked to sign in
    403 ...  refused with that status          -       not tried

A method that has no line must change nothing for anyone.
"""

import re
from dataclasses import dataclass

ROLES = ("visitor", "author", "other", "reader", "maintainer", "superuser")

#                                                                  visitor author  other   reader  maintainer
PAGES = """
GET    /                                                           ok      ok      ok      ok      ok
GET    /?q=utilize                                                 ok      ok      ok      ok      ok
GET    /conventions/                                               ok      ok      ok      ok      ok
GET    /conventions/mined-rule/                                    ok      ok      ok      ok      ok
GET    /conventions/minedsecret-rule/                              404     404     404     ok      ok
GET    /disputes/                                                  ok      ok      ok      ok      ok
GET    /disputes/mined-dispute/                                    ok      ok      ok      ok      ok
GET    /disputes/minedsecret-dispute/                              404     404     404     ok      ok
GET    /checklists/                                                ok      ok      ok      ok      ok
GET    /checklists/guide/                                          ok      ok      ok      ok      ok
GET    /checklists/guide.md                                        ok      ok      ok      ok      ok
GET    /api/v1/docs/                                               ok      ok      ok      ok      ok
GET    /threads/                                                   ok      ok      ok      ok      ok
GET    /threads/?repository=example/hiddenname                     ok      ok      ok      ok      ok
GET    /threads/{thread}/                                          ok      ok      ok      ok      ok
GET    /threads/{private_thread}/                                  404     404     404     ok      ok
GET    /pulls/example/docs/7/                                      ok      ok      ok      ok      ok
GET    /pulls/example/hiddenname/7/                                404     404     404     ok      ok

GET    /check/                                                     ok      ok      ok      ok      ok
GET    /check/?example=minedsecret-rule&number=1                   404     404     404     ok      ok
POST   /check/                                                     ok      ok      ok      ok      ok      [draft]
POST   /check/findings/                                            ok      ok      ok      ok      ok      [draft]
POST   /check/fix/                                                 ok      ok      ok      ok      ok      [draft]
POST   /check/read/                                                ok      ok      ok      ok      ok      [file]
POST   /findings/mark/                                             does    does    does    does    does    [click]
GET    /check/pull/                                                ok      ok      ok      ok      ok
POST   /check/pull/                                                does    does    does    does    does    [pull]
GET    /check/pull/{fetch}/                                        moved   moved   moved   moved   moved
GET    /check/pull/{private_fetch}/                                404     404     404     moved   404
GET    /check/pull/example/docs/8/{head}/                          ok      ok      ok      ok      ok
POST   /check/pull/example/docs/8/{head}/                          does    does    does    does    does    [click]
GET    /check/pull/example/hiddenname/8/{head}/                    404     404     404     ok      ok
POST   /check/pull/example/hiddenname/8/{head}/                    404     404     404     does    does    [click]

GET    /drafts/                                                    login   ok      ok      ok      ok
GET    /drafts/new/                                                login   ok      ok      ok      ok
POST   /drafts/new/                                                login   does    does    does    does    [draft]
GET    /drafts/{draft}/                                            login   ok      404     404     ok
GET    /drafts/{guide}/                                            login   ok      404     404     ok
GET    /drafts/{shared}/                                           login   ok      404     404     ok
POST   /drafts/{draft}/                                            login   does    404     404     does    [click]
GET    /drafts/{shared}/revisions/1/                               login   ok      404     404     ok
GET    /drafts/{draft}/revise/                                     login   ok      404     404     403
POST   /drafts/{draft}/revise/                                     login   does    404     404     403     [draft]
POST   /drafts/{draft}/run/                                        login   does    404     404     403     [device]
POST   /drafts/{draft}/cancel/                                     login   does    404     404     does
POST   /drafts/{draft}/share/                                      login   does    404     404     403
POST   /drafts/{shared}/unshare/                                   login   does    404     404     does
GET    /drafts/{draft}/delete/                                     login   ok      404     404     ok
POST   /drafts/{draft}/delete/                                     login   does    404     404     does
GET    /shared/sharekey/                                           ok      ok      ok      ok      ok
POST   /shared/sharekey/                                           does    does    does    does    does    [click]
GET    /shared/{draft}/                                            404     404     404     404     404

GET    /proposals/                                                 login   ok      ok      ok      ok
GET    /proposals/new/?link=/threads/{private_thread}/             login   ok      ok      ok      ok
POST   /proposals/new/                                             login   does    does    does    does    [idea]
GET    /conventions/mined-rule/challenge/                          login   ok      ok      ok      ok
POST   /conventions/mined-rule/challenge/                          login   does    does    does    does    [idea]
GET    /conventions/minedsecret-rule/challenge/                    login   404     404     ok      ok
POST   /conventions/minedsecret-rule/challenge/                    login   400     400     does    does    [idea]

GET    /feedback/                                                  login   403     403     403     ok
GET    /feedback/mined-rule/                                       login   403     403     403     ok
POST   /feedback/mined-rule/                                       login   403     403     403     does
GET    /uploads/                                                   login   403     403     403     ok
POST   /uploads/                                                   login   403     403     403     does    [upload]
GET    /uploads/{upload}/                                          login   403     403     403     ok

GET    /accounts/                                                  login   ok      ok      ok      ok
GET    /accounts/tokens/                                           login   ok      ok      ok      ok
POST   /accounts/tokens/                                           login   does    does    does    does    [name]
POST   /accounts/tokens/{token}/revoke/                            login   does    moved   moved   moved
GET    /accounts/email/                                            login   ok      ok      ok      ok
POST   /accounts/email/                                            login   does    does    does    does    [email]
GET    /accounts/password/change/                                  login   ok      ok      ok      ok
POST   /accounts/password/change/                                  login   does    does    does    does    [password]
GET    /accounts/password/set/                                     login   moved   moved   moved   moved
POST   /accounts/password/set/                                     login   moved   moved   moved   moved   [password]
GET    /admin/login/                                               login   403     403     403     moved
POST   /admin/logout/                                              moved   moved   moved   moved   moved
POST   /accounts/github/disconnect/                                login   does    moved   moved   moved
"""

# These stay open to a visitor when the server requires sign-in.
ALWAYS_OPEN = """
GET    /accounts/login/                                            ok      ok      ok      ok      ok
POST   /accounts/login/                                            does    does    does    does    does    [sign_in]
POST   /admin/login/                                               does    does    does    does    does    [sign_in]
GET    /accounts/inactive/                                         moved   moved   moved   moved   moved
GET    /accounts/signup/                                           ok      moved   moved   moved   moved
POST   /accounts/signup/                                           does    moved   moved   moved   moved   [register]
GET    /accounts/invitation/{invitation_key}/                      moved   ok      ok      ok      ok
GET    /accounts/confirm-email/{email_key}/                        ok      ok      ok      ok      ok
POST   /accounts/confirm-email/{email_key}/                        does    does    does    does    does
GET    /accounts/password/reset/                                   ok      ok      ok      ok      ok
POST   /accounts/password/reset/                                   moved   moved   moved   moved   moved   [email]
GET    /accounts/password/reset/done/                              ok      ok      ok      ok      ok
GET    /accounts/password/reset/key/{reset_key}/                   moved   moved   moved   moved   moved
POST   /accounts/password/reset/key/{user_key}-set-password/       ok      ok      ok      ok      ok      [password]
GET    /accounts/github/login/                                     ok      ok      ok      ok      ok
POST   /accounts/github/login/                                     moved   moved   moved   moved   moved
GET    /accounts/github/login/callback/?code=a&state=b             login   moved   moved   moved   moved
GET    /accounts/github/signup/                                    login   moved   moved   moved   moved
POST   /accounts/github/signup/                                    login   moved   moved   moved   moved   [register]
GET    /setup/a-guess/                                             404     404     404     404     404
POST   /setup/a-guess/                                             404     404     404     404     404     [register]
GET    /accounts/logout/                                           moved   ok      ok      ok      ok
POST   /accounts/logout/                                           moved   moved   moved   moved   moved
GET    /healthz                                                    ok      ok      ok      ok      ok
POST   /api/v1/webhooks/github/                                    does    does    does    does    does    [signed]
POST   /api/v1/webhooks/github/                                    403     403     403     403     403     [unsigned]
"""

# Each is asked with a token, and with a session.
API = """
GET    /api/v1/schema/                                             ok      -       -       -       -
GET    /api/v1/rulebook/                                           ok      ok      ok      ok      ok
GET    /api/v1/search/?q=utilize                                   ok      ok      ok      ok      ok
GET    /api/v1/conventions/                                        ok      ok      ok      ok      ok
GET    /api/v1/conventions/mined-rule/                             ok      ok      ok      ok      ok
GET    /api/v1/conventions/minedsecret-rule/                       404     404     404     ok      ok
GET    /api/v1/disputes/                                           ok      ok      ok      ok      ok
GET    /api/v1/disputes/mined-dispute/                             ok      ok      ok      ok      ok
GET    /api/v1/disputes/minedsecret-dispute/                       404     404     404     ok      ok
GET    /api/v1/threads/                                            ok      ok      ok      ok      ok
GET    /api/v1/threads/{thread}/                                   ok      ok      ok      ok      ok
GET    /api/v1/threads/{private_thread}/                           404     404     404     ok      ok
POST   /api/v1/validate/                                           ok      ok      ok      ok      ok      [validate]
POST   /api/v1/validate/batch/                                     ok      ok      ok      ok      ok      [batch]
POST   /api/v1/feedback/                                           does    does    does    does    does    [mark]
POST   /api/v1/feedback/                                           404     404     404     does    does    [mined_mark]
GET    /api/v1/drafts/                                             login   ok      ok      ok      ok
POST   /api/v1/drafts/                                             login   does    does    does    does    [draft]
GET    /api/v1/drafts/{draft}/                                     login   ok      404     404     ok
GET    /api/v1/drafts/{shared}/                                    login   ok      404     404     ok
DELETE /api/v1/drafts/{draft}/                                     login   does    404     404     does
POST   /api/v1/drafts/{draft}/revisions/                           login   does    404     404     403     [draft]
GET    /api/v1/drafts/{shared}/revisions/1/                        login   ok      404     404     ok
POST   /api/v1/drafts/{draft}/run/                                 login   does    404     404     403     [device]
POST   /api/v1/drafts/{draft}/cancel/                              login   does    404     404     does
POST   /api/v1/drafts/{draft}/share/                               login   does    404     404     403
DELETE /api/v1/drafts/{shared}/share/                              login   does    404     404     does
POST   /api/v1/drafts/{guide}/feedback/                            login   does    404     404     does    [mark]
GET    /metrics                                                    login   403     403     403     ok
"""

# The admin sends all but staff to its sign-in page.                maintainer  superuser
ADMIN = """
GET    /admin/                                                     ok
GET    /admin/conventions/                                         ok
GET    /admin/auth/                                                404         ok
GET    /admin/search/?s=convention                                 404
GET    /admin/jsi18n/                                              ok
GET    /admin/no-such-page/                                        404
GET    /admin/r/{thread_type}/{private_thread}/                    moved
GET    /admin/autocomplete/?app_label=api&model_name=token&field_name=user    403    ok
GET    /admin/password_change/                                     ok
POST   /admin/password_change/                                     does                    [admin_password]
GET    /admin/password_change/done/                                ok
GET    /admin/auth/user/{user}/password/                           403         ok
POST   /admin/auth/user/{user}/password/                           403         does        [admin_password]
GET    /admin/auth/user/{user}/reset-link/                         403         ok
POST   /admin/auth/user/{user}/reset-link/                         403         does
GET    /admin/conventions/convention/{convention}/backtest/        ok
POST   /admin/conventions/convention/{proposed}/activate/          does                    [activate]
POST   /admin/conventions/dispute/{dispute}/step/                  does                    [reopen]
GET    /admin/conventions/position/{position}/                     moved
POST   /admin/conventions/proposal/mine/                           does
GET    /admin/conventions/proposal/?kind=candidate&state=open      ok
GET    /admin/conventions/proposal/{disagreement}/change/          ok
GET    /admin/conventions/proposal/{idea}/change/                  ok
GET    /admin/conventions/revision/transfer/                       ok
POST   /admin/conventions/revision/transfer/                       does                    [archive]
"""

# What a maintainer gets. Where a line ends in "superuser", it is what a superuser gets, and a maintainer is refused.
# Under "act" stands the list's action; a page that says "ok" for adding or saving must change a row when it is sent.
#                            list    act               add     open    save    delete  history
MODELS = """
auth/user                    ok      delete_selected   ok      ok      ok      ok      ok      superuser
auth/group                   ok      delete_selected   ok      ok      ok      ok      ok      superuser
api/token                    ok      delete_selected   ok      ok      403     ok      ok      superuser
frontend/registration        moved   -                 403     ok      ok      403     ok
frontend/application         ok      approve           403     ok      405     403     ok
frontend/invitation          ok      revoke            ok      ok      403     ok      ok
drafts/draft                 ok      cancel            403     ok      403     ok      ok
conventions/convention       ok      delete_selected   ok      ok      ok      ok      ok
conventions/dispute          ok      run_again         ok      ok      ok      ok      ok
conventions/proposal         moved   dismiss           403     ok      ok      403     ok
conventions/revision         ok      -                 403     ok      ok      403     ok
conventions/sealedname       ok      delete_selected   403     ok      403     ok      ok
conventions/missedsearch     ok      delete_selected   403     ok      403     ok      ok
reviews/repository           ok      sync_now          ok      ok      ok      ok      ok
reviews/removedperson        ok      delete_selected   ok      ok      403     ok      ok
reviews/pullrequest          ok      -                 403     ok      403     403     ok
reviews/thread               ok      -                 403     ok      403     403     ok
jobs/job                     ok      -                 403     ok      403     403     ok
jobs/worker                  ok      -                 403     ok      403     403     ok
"""


@dataclass(frozen=True)
class Row:
    method: str
    address: str
    outcomes: dict[str, str]
    body: str = ""
    is_always_open: bool = False
    takes_token: bool = False

    def __str__(self):
        return f"{self.method} {self.address}"

    @property
    def most_entitled(self):
        """The role that gets furthest."""
        order = ("does", "ok", "moved")
        by_outcome = {outcome: role for role, outcome in self.outcomes.items()}
        return next((by_outcome[outcome] for outcome in order if outcome in by_outcome), "maintainer")


def _rows(text, before=(), **options):
    for method, address, *words in filter(None, map(str.split, text.splitlines())):
        body = words.pop().strip("[]") if re.fullmatch(r"\[.+\]", words[-1]) else ""
        outcomes = {role: word for role, word in zip(ROLES, [*before, *words], strict=False) if word != "-"}
        yield Row(method, address, outcomes, body, **options)


def _model_lines():
    for model, listed, action, add, opened, save, delete, history, *only in map(str.split, MODELS.split("\n")[1:-1]):
        name = model.partition("/")[2]
        one = f"{{{name}}}/"
        for method, page, outcome, body in [
            ("GET", "", listed, ""),
            ("POST", "?kind=candidate&state=open" if name == "proposal" else "", "ok", f"[action:{action}:{name}]"),
            ("GET", "add/", add, ""),
            ("POST", "add/", add, f"[add:{name}]"),
            ("GET", f"{one}change/", opened, ""),
            ("POST", f"{one}change/", save, f"[save:{name}]"),
            ("GET", f"{one}delete/", delete, ""),
            ("POST", f"{one}delete/", delete, "[confirm]"),
            ("GET", f"{one}history/", history, ""),
        ]:
            outcome = "does" if (method, outcome) == ("POST", "ok") else outcome
            if ":-:" not in body:
                yield f"{method} /admin/{model}/{page} {'403' if only else ''} {outcome} {body}"
        # Django's former address of a row.
        yield f"GET /admin/{model}/{one} moved"


ROWS = [
    *_rows(PAGES),
    *_rows(ALWAYS_OPEN, is_always_open=True),
    *_rows(API, takes_token=True),
    *_rows(ADMIN + "\n".join(_model_lines()), before=["login"] * 4),
]
