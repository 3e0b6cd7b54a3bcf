"""One of everything, made by the services that make it in use.

Every text that a person could write holds its own label and markup. A private one also holds a word of `SECRETS`.
"""

import json
from dataclasses import dataclass, replace
from datetime import timedelta

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import AnonymousUser, Group, User
from django.contrib.contenttypes.models import ContentType
from django.test import Client, RequestFactory
from django.utils import timezone

from api import tokens
from api.models import Token
from conventions import privacy, suggestions
from conventions.models import Link, MissedSearch, Revision, SealedName
from conventions.search import missed
from conventions.selectors import rulebook_for
from conventions.services import load_catalogue
from drafts import feedback, services
from drafts.models import PullFetch
from drafts.pulls import keeping
from equivalence.language import Text as VerdictText
from equivalence.verdict import Failure, Platform, Witness
from frontend.accounts import invitations
from frontend.accounts.passwords import reset_link
from frontend.admin.accounts import MAINTAINERS
from frontend.models import Application, Invitation
from frontend.voices import Buttons
from jobs import services as jobs
from jobs.models import Job, Worker
from precedent.environment import GitHubApp
from reviews import uploads
from reviews.models import RemovedPerson, Repository, Sync, Thread
from reviews.pulls.naming import Target
from reviews.pulls.records import ChangedFile, Changes, Omission, Pull
from reviews.records import Anchor, Author, Kind, PullRecord
from tests.conventions.fixtures import COMMA_CONVENTION, keep_catalogue
from tests.conventions.history.entries import QUARREL, RULE, put
from tests.conventions.inbox.proposals import proposal
from tests.drafts.fixtures import BROKEN, DIFFERENT, PAIR, WRONG, finish, run_checks
from tests.frontend.threads import comment, exported, stored
from validator.catalogue import shipped_rulebook
from validator.engine import validate
from validator.language import Text
from validator.rulebook import Evidence, Example, ExperimentPair, Position, Rulebook, Status

# A tag, a way out of either kind of quotes, two kinds of template, and a link in Markdown.
MARKUP = """"'><svg onload=evil()>" evil="' evil='{{evil}}%(evil)s [a](javascript:evil())"""
SCRIPT_LINK = "javascript:evil()"
PASSWORD = "their own phrase"
WEBHOOK_SECRET = "s" * 40
GITHUB_APP = GitHubApp("id", "secret", "http://127.0.0.1:9")
PUBLIC, PRIVATE = "example/docs", "example/hiddenname"
HEAD = "a" * 40

# Each word, and who may see it besides maintainers.
SECRETS = {
    "draftsecret": {"author"},
    "accountsecret": {"author"},
    "sharekey": {"author"},
    "threadsecret": {"reader"},
    "minedsecret": {"reader"},
    "pullsecret": {"reader"},
    "hiddenname": {"reader"},
    "staffsecret": set(),
}


@dataclass
class World:
    users: dict[str, User]
    sessions: dict[str, str]
    keys: dict[str, str]
    # What stands in braces in the table's addresses and bodies.
    names: dict[str, object]


def marked(label):
    return f"{label} {MARKUP}"


def both(label):
    return Text(marked(label), marked(label))


def page(label):
    """Has a finding of the pattern rule at 3:4, one of a coded check, and two examples."""
    return f"# {marked(label)}\n\nWe utilize it. {MARKUP}\n\n请先安装,再运行。\n\n{PAIR * 2}"


def build():
    keep_catalogue(wanted=False)
    load_catalogue(Rulebook(tuple(map(shipped_rulebook().convention, (COMMA_CONVENTION, WRONG)))))
    users = {role: User.objects.create_user(role, password=PASSWORD) for role in ("author", "other", "reader")}
    users["maintainer"] = User.objects.create_user("maintainer", password=PASSWORD, is_staff=True)
    users["maintainer"].groups.add(Group.objects.get_or_create(name=MAINTAINERS)[0])
    users["superuser"] = User.objects.create_superuser("superuser", password=PASSWORD)
    names = _accounts(users) | _reviews(users, PUBLIC, "") | _reviews(users, PRIVATE, "private_")
    Repository.objects.get(name=PRIVATE).readers.add(users["reader"])
    names |= _drafts(users["author"]) | _curation(users)
    sessions = {}
    for role, user in users.items():
        client = Client()
        client.force_login(user)
        sessions[role] = client.session.session_key
    return World(users, sessions, {role: tokens.issue_to(role) for role in users}, names)


def _accounts(users):
    author, token = users["author"], Token(user=users["author"], name=marked("accountsecret"))
    tokens.issue(token)
    author.email, author.first_name, author.last_name = "accountsecret@example.org", marked("first"), marked("last")
    author.save()
    SocialAccount.objects.create(user=author, provider="127.0.0.1:9", uid="1", extra_data={"login": marked("github")})
    # No form takes such a name, but `precedent manage` and older data can.
    stranger = User.objects.create_user(marked("username"), "stranger@example.org")
    address = EmailAddress.objects.create(user=stranger, email=stranger.email)
    applicant = User.objects.create_user(marked("applicant"), is_active=False)
    invitation = Invitation(note=marked("staffsecret invitation"))
    invitation_key = invitations.issue(invitation, users["maintainer"])
    LogEntry.objects.log_actions(users["superuser"].pk, [stranger], CHANGE, marked("logged"))
    return {
        "token": token.pk,
        "user": stranger.pk,
        "group": Group.objects.create(name=marked("group")).pk,
        "registration": 1,
        "application": Application.objects.create(user=applicant, about=marked("staffsecret about"), language="en").pk,
        "invitation": invitation.pk,
        "invitation_key": invitation_key,
        "email_key": EmailConfirmationHMAC(address).key,
        "user_key": user_pk_to_url_str(stranger),
        "reset_key": reset_link(RequestFactory().get("/"), stranger).split("/")[-2],
    }


def _reviews(users, name, prefix):
    """A repository with two threads, a checked pull request, and the convention and dispute mined from it."""
    is_private = name == PRIVATE
    said, mined, pulled = ("threadsecret", "minedsecret", "pullsecret") if is_private else ("said", "mined", "pulled")
    root, who = 200 if is_private else 100, Author(marked(f"{said} login"), role="member")
    hunk = f"@@ -1,1 +1,1 @@ {MARKUP}\n-We utilize {marked(f'{said} hunk')}\n+We utilize it. {MARKUP}"
    place = {"repository": name, "author": who, "url": SCRIPT_LINK}
    inline = {**place, "anchor": Anchor(marked(f"{said} path") + ".md", None, 1, "RIGHT", HEAD, hunk)}
    thread = stored(
        comment(root, f"Do not write utilize. {marked(f'{said} comment')}", **inline),
        comment(root + 1, f"```suggestion\n{marked(f'{said} suggestion')}\n```", root=root, **inline),
        comment(root + 2, marked(f"{said} remark"), kind=Kind.CONVERSATION, **place),
        PullRecord(name, 7, marked(f"{said} title"), marked(f"{said} description"), who, url=SCRIPT_LINK),
        private=is_private,
    )
    second = stored(comment(root + 3, f"Keep utilize. {marked(f'{said} other')}", **inline), private=is_private)
    Repository.objects.filter(name=name).update(github_id=root)

    evidence = (Evidence(name, 7, both(f"{mined} evidence"), root),)
    origin = {"mined_from": (name,) if is_private else ()}
    path, maintainer = marked(f"{mined} file").replace("/", "") + ".md", users["maintainer"]
    rule = replace(
        RULE,
        id=f"{mined}-rule",
        **{part: both(f"{mined} {part}") for part in ("title", "rule", "rationale")},
        keywords=("utilize", marked(f"{mined} keyword")),
        questions=(marked(f"{mined} asked"),),
        parameters={marked("key"): marked(f"{mined} parameter")},
        examples=tuple(
            Example(good, path, f"We {'use' if good else 'utilize'} it. {marked(f'{mined} example')}\n")
            for good in (False, True)
        ),
        evidence=evidence,
        pattern=replace(
            RULE.pattern,
            expression=f"utilize\n{marked(f'{mined} term')}",
            message=both(f"{mined} message"),
            paths=("*.md", marked("paths").replace("[a]", "")),
            replacement=marked(f"{mined} replacement"),
        ),
        **origin,
    )
    put(rule, maintainer, rationale=both(f"{mined} earlier"))
    convention = put(rule, maintainer)
    dispute = put(
        QUARREL,
        maintainer,
        id=f"{mined}-dispute",
        conventions=(rule.id,),
        **{part: both(f"{mined} {part}") for part in ("question", "experiment", "ruling")},
        positions=tuple(Position(both(f"{mined} position {side}"), side == 1, evidence) for side in (1, 2)),
        pairs=(ExperimentPair(both(f"{mined} pair"), f"x = 1 # {marked('torch')}", f"x = 1 # {marked('paddle')}"),),
        **origin,
    )
    finish(_verdicts()[0])
    reason = {"reason_zh": marked(f"{mined} reason"), "reason_en": marked(f"{mined} reason")}
    Link.objects.create(thread=thread, convention=convention, is_confirmed=True, **reason)
    example = {"path": path, "before": marked("before"), "after": marked("after")}
    details = {"terms": [marked("terms")], "examples": [example]}
    candidate = proposal("candidate", [thread, second], marked(f"{mined} candidate"), details=details, **reason)
    sides = [{"quotation": marked(f"{said} quotation"), "threads": [one.pk]} for one in (thread, second)]
    disagreement = proposal("dispute", [thread, second], marked(f"{mined} disagreement"), details={"sides": sides})

    file = ChangedFile(marked(f"{pulled} file") + ".md", page(pulled), "utf-8", ((1, 5),), ((1, 5),))
    changes = Changes((file,), {marked(f"{pulled} left out"): Omission.NOT_TEXT}, 0, None)
    pull = Pull(Target(name, 8), root, is_private, marked(f"{pulled} title"), marked("by"), HEAD, "b" * 40, 2)
    asker = users["reader"] if is_private else None
    job = Job.objects.create(kind="drafts.pull", queue="reviews", state="done", owner=asker)
    fetch = PullFetch.objects.create(repository=name, number=8, user=asker, job=job, result=keeping.keep(pull, changes))
    found = {
        "thread": thread.pk,
        "pullrequest": thread.pull_request_id,
        "repository": thread.repository_id,
        "convention": convention.pk,
        "dispute": dispute.pk,
        "position": dispute.positions.first().pk,
        "proposal": candidate.pk,
        "disagreement": disagreement.pk,
        "revision": Revision.objects.filter(slug=rule.id).first().pk,
        "fetch": fetch.pk,
    }
    return {prefix + key: value for key, value in found.items()}


def _verdicts():
    """An example's code chooses what it prints and raises."""
    reason = VerdictText(marked("verdict"), marked("verdict"))
    witness = Witness({marked("input"): marked("value")}, marked("output"), MARKUP, MARKUP, marked("script"))
    ran_on = {"torch": Platform(MARKUP, "cpu"), "paddle": Platform(MARKUP, "cpu")}
    return (
        replace(DIFFERENT, reason=reason, witness=witness, ran_on=ran_on),
        replace(BROKEN, reason=reason, failures=(Failure("paddle", 1, marked("raised")),), script=marked("script")),
    )


def _drafts(author):
    shared = services.submit(author, marked("draftsecret earlier"), page("draftsecret earlier"))
    services.revise(shared, marked("shared name") + ".md", page("shared text"), kind="mapping")
    finish(*_verdicts())
    shared.refresh_from_db()
    shared.share_key = "sharekey"
    shared.save()
    # Its examples wait, so that there is something to cancel.
    draft = services.submit(author, marked("draftsecret name") + ".md", page("draftsecret text"), kind="mapping")
    run_checks()
    text = page("staffsecret line")
    finding = next(one for one in validate("a.md", text, rulebook_for(None)).findings if one.convention == "mined-rule")
    subject = feedback.Subject.of(finding, text.split("\n"), timezone.now())
    feedback.give(feedback.Voter(AnonymousUser(), "192.0.2.1"), subject, "wrong", marked("staffsecret remark"))
    guide = services.submit(author, "guide.md", page("draftsecret guide").replace(PAIR, ""))
    run_checks()
    buttons = Buttons(replace(subject, message=both("message")))
    click = {"ticket": buttons.ticket, "remark_field": buttons.remark_name}
    return {"draft": draft.pk, "shared": shared.pk, "guide": guide.pk, **click}


def _curation(users):
    maintainer, failure = users["maintainer"], marked("staffsecret failure")
    files = [(marked("staffsecret file"), json.dumps([exported(300), {"id": MARKUP}]).encode()), ("b", MARKUP.encode())]
    missed.record(marked("staffsecret query"))
    privacy.seal(["example/staffsecret"])
    idea = suggestions.propose(users["author"], marked("accountsecret idea"), marked("accountsecret reasons"))
    idea.url = SCRIPT_LINK
    idea.save()
    Revision.objects.update(note_zh=marked("note"), note_en=marked("note"), author_name=marked("reviser"))
    notices = [[marked("notice")] * 2]
    Sync.objects.create(
        repository=Repository.objects.get(name=PUBLIC), notices=notices, error_zh=failure, error_en=failure
    )
    job = jobs.enqueue("reviews.sync", "reviews", {"name": marked("argument")})
    Job.objects.filter(pk=job.pk).update(state="failed", reason_zh=failure, reason_en=failure, worker=marked("worker"))
    worker = Worker.objects.create(
        name=marked("worker"), queue="gpu", problem_en=MARKUP, present_until=timezone.now() + timedelta(days=1)
    )
    return {
        "upload": uploads.receive(maintainer, "", files).pk,
        "idea": idea.pk,
        "proposed": put(RULE, maintainer, status=Status.PROPOSED, evidence=()).pk,
        "missedsearch": MissedSearch.objects.get().pk,
        "sealedname": SealedName.objects.get().pk,
        "removedperson": RemovedPerson.objects.create(login=marked("removed")).pk,
        "head": HEAD,
        "thread_type": ContentType.objects.get_for_model(Thread).pk,
        "job": job.pk,
        "worker": worker.pk,
    }
