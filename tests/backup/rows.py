"""The community's rows, written by the product's own functions wherever those need no network."""

import hashlib
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from unittest.mock import patch
from uuid import UUID

from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import Group, Permission, User
from django.db.models import JSONField, Value
from django.test import Client
from django.utils import timezone

from api.models import Token
from conventions import editing
from conventions.mining import jobs as mining_jobs
from conventions.mining.runs import mine
from conventions.models import Convention, Dispute, Link, MissedSearch, Proposal, Reading, SealedName
from conventions.search.index.entries import entries_holding
from conventions.selectors import current_rulebook
from drafts import feedback
from drafts import services as drafts
from drafts.excerpts import Excerpt
from drafts.models import Draft, Mend, PullFetch
from drafts.pulls import findings, keeping
from frontend.accounts import invitations
from frontend.models import AccountCount, Application, Invitation, Registration
from jobs import services as jobs
from jobs.models import Job, Worker
from reviews import models as reviews
from reviews.pulls.naming import Target
from reviews.pulls.records import ChangedFile, Changes, Pull
from tests.backup import community
from tests.conventions.fixtures import COMMA_CONVENTION, COMMA_DRAFT
from tests.drafts.fixtures import DIFFERENT, PAIR, finish
from tests.reviews import payloads
from validator import rulebook
from validator.language import Text
from validator.pattern_rule import Matcher, Pattern, Place

MOMENT = datetime(2024, 3, 1, 10, 0, 0, 123456, UTC)


def populate():
    maintainer, contributor = _accounts()
    _reviews(maintainer, contributor)
    _curation(maintainer, contributor)
    _checked_pull(contributor)
    _drafts(contributor)


def thin_out():
    """Most of the catalogue would only make the file large. A restore adds it, as it adds a release's new entries."""
    Dispute.objects.filter(pairs=None).exclude(conventions__slug=COMMA_CONVENTION).delete()
    Convention.objects.filter(disputes=None).exclude(slug__in=[COMMA_CONVENTION, community.OWN_RULE]).delete()
    entries_holding(current_rulebook(), ["obvious"])


def _accounts():
    # The real hasher, with few rounds.
    password = PBKDF2PasswordHasher().encode(community.PASSWORD, "a" * 22, iterations=1000)
    maintainer = User.objects.create(username="maintainer", password=password, is_staff=True, date_joined=MOMENT)
    maintainer.groups.set(Group.objects.all())
    contributor = User.objects.create(username="contributor", password=password, date_joined=MOMENT)
    contributor.user_permissions.add(Permission.objects.get(codename="view_thread"))
    User.objects.create(pk=community.LAST_USER, username="gone").delete()
    digest = hashlib.sha256(community.TOKEN.encode()).hexdigest()
    Token.objects.create(user=contributor, name="editor", digest=digest, start=community.TOKEN[:11])
    Token.objects.update(created_at=MOMENT)
    Client().force_login(contributor, "django.contrib.auth.backends.ModelBackend")
    address = EmailAddress.objects.create(user=contributor, email="contributor@example.org", primary=True)
    EmailConfirmation.objects.create(email_address=address, key="unused")
    account = SocialAccount.objects.create(user=contributor, provider="github", uid="7", extra_data={"login": "七"})
    app = SocialApp.objects.create(provider="example", name="Example", client_id="none")
    SocialToken.objects.create(app=app, account=account, token="none")
    Registration.objects.create(mode="invitation")
    Application.objects.create(user=contributor, about="写文档", language="zh-hans", state="approved")
    invitations.issue(Invitation(note="a second contributor"), maintainer)
    AccountCount.objects.create(digest="0" * 64, value=[1709287200.25], expires_at=MOMENT)
    return maintainer, contributor


def _reviews(maintainer, contributor):
    first = payloads.inline(1, body=community.REMARK, repo=community.PUBLIC)
    reply = payloads.inline(2, reply_to=1, user=payloads.user(3)) | {"id": community.LARGE_ID}
    payloads.ingest(payloads.pull(), first, reply, payloads.remark(3), payloads.review(4))
    payloads.ingest(payloads.inline(5, repo=community.PRIVATE, body="quokka 尚未发布"), private=True)
    # Ingesting made its line ends uniform.
    reviews.Comment.objects.filter(github_id=1).update(body=community.REMARK)
    public, private = (reviews.Repository.objects.get(name=name) for name in (community.PUBLIC, community.PRIVATE))
    private.readers.add(contributor)
    public.threads.create(pk=community.LAST_THREAD, pull_request=public.pull_requests.get(), root=99).delete()
    public.former_names.create(name="example/manual")
    reviews.DeletedComment.objects.create(repository=public, kind="inline", github_id=99)
    reviews.RemovedPerson.objects.create(login="removed-account")
    reviews.Delivery.objects.create(guid="a-delivery")
    reviews.Sync.objects.create(repository=public, since=date(2024, 2, 29)).pulls.create(number=7)
    upload = reviews.Upload.objects.create(sender=maintainer)
    upload.parts.create(name="waiting", size=256, content=community.EVERY_BYTE)
    upload.parts.create(name="empty", size=0, content=b"", counted=Value(None, JSONField()))


def _curation(maintainer, contributor):
    rule = rulebook.Convention(
        id=community.OWN_RULE,
        title=Text("不写“显然”", "Do not say obviously"),
        rule=Text("不要写“显然”。", "Leave the word out."),
        rationale=Text("读者未必觉得。", "The reader may not find it so."),
        kinds=tuple(rulebook.Kind),
        severity=rulebook.Severity.WARNING,
        status=rulebook.Status.ACTIVE,
        spec=rulebook.Spec.UNWRITTEN,
        parameters=community.PARAMETERS,
        examples=(rulebook.Example(False, "a.md", "这显然可行。\n"), rulebook.Example(True, "a.md", "这可行。\n")),
        evidence=(rulebook.Evidence(community.PUBLIC, 7, Text("删去它。", "Drop it."), 1),),
        pattern=Pattern((Place.PROSE,), Matcher.TERMS, "显然", Text("删去“显然”。", "Drop this word.")),
    )
    editing.put(rule, maintainer, Text("新增", "Added for the house style"))
    row = editing.put(replace(rule, severity=rulebook.Severity.ERROR), maintainer, Text("加重", "Made graver"))
    LogEntry.objects.log_actions(maintainer.pk, Convention.objects.filter(pk=row.pk), CHANGE, "Changed severity.")
    comma = Convention.objects.get(slug=COMMA_CONVENTION)
    with editing.changing(comma, maintainer, Text("改了标题", "Reworded here")):
        Convention.objects.filter(pk=comma.pk).update(title_en="Our own title")
    mine()
    thread = reviews.Thread.objects.get(root=1)
    Reading.objects.filter(thread=thread).update(vector=community.EVERY_BYTE)
    Link.objects.update_or_create(thread=thread, convention=row, defaults={"score": 0.1 + 0.2, "is_confirmed": True})
    Proposal.objects.create(kind="idea", title="少用被动句", author=contributor).threads.add(thread)
    mining_jobs.note_change()
    SealedName.objects.create(name="example/closed")
    MissedSearch.objects.create(folded="wombat", query="Wombat", first_at=MOMENT, last_at=MOMENT)
    entries_holding(current_rulebook(), ["obvious"])
    Mend.objects.create(convention=row, by=maintainer)
    subject = feedback.Subject(community.OWN_RULE, Excerpt("这", "显然", "可行"), rule.pattern.message, MOMENT)
    feedback.give(feedback.Voter(contributor, ""), subject, "wrong", "这里是引文")


def _checked_pull(contributor):
    changes = Changes((ChangedFile("guide.md", COMMA_DRAFT, "utf-8", ((1, 3),), ((1, 3),)),), {}, 0, None)
    pull = Pull(Target(community.PUBLIC, 7), 11, False, "补充安装说明", "reviewer-3", "a" * 40, "b" * 40, 1)
    row = keeping.keep(pull, changes)
    findings.findings_of(row, changes, current_rulebook())
    job = Job.objects.create(kind="drafts.pull", queue="reviews", state="done", owner=contributor)
    PullFetch.objects.create(repository=row.repository, number=7, user=contributor, asker="0", job=job, result=row)


def _drafts(contributor):
    def submit(id, text):
        with patch.object(Draft._meta.pk, "get_default", lambda: UUID(id)):
            return drafts.submit(contributor, "guide.md", text, "cpu")

    # So that only the drafts' jobs are due.
    Job.objects.filter(state="queued").update(run_after=timezone.now() + timedelta(hours=1))
    draft = submit(community.FINISHED, "# 初稿\n")
    drafts.revise(draft, "torch.abs.md", f"{COMMA_DRAFT}\n### 转写示例\n\n{PAIR}")
    finish(DIFFERENT)
    drafts.share(draft)
    submit(community.INTERRUPTED, "这显然可行。\n")
    Worker.objects.create(name="checks-1", queue="checks", present_until=MOMENT)
    jobs.claim("checks", "checks-1")
