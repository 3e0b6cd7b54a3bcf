import re
from dataclasses import replace
from html import unescape
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.utils.html import escape

from conventions import suggestions, upgrades
from conventions.mining.jobs import KIND
from conventions.models import Convention, Dispute, Proposal
from conventions.selectors import current_rulebook
from frontend.admin.accounts import MAINTAINERS
from jobs.models import Job
from tests.conventions.fixtures import COMMA_CONVENTION, MARKUP
from tests.conventions.inbox.proposals import disagreement, listed, page_of, proposal, state_of, threads
from tests.frontend.threads import browsing_as, comment, queries_for, stored  # noqa: F401
from validator.language import Text

pytestmark = pytest.mark.usefixtures("catalogue")


@pytest.fixture
def maintainer(browsing_as):  # noqa: F811
    """Staff, and no superuser."""
    client = browsing_as("keeper")
    User.objects.update(is_staff=True)
    User.objects.get().groups.add(Group.objects.get(name=MAINTAINERS))
    return client


@pytest.fixture
def comma():
    return Convention.objects.get(slug=COMMA_CONVENTION)


def in_bulk(client, url, action, rows, **data):
    return client.post(url, {"action": action, "_selected_action": [row.pk for row in rows], **data})


def test_the_inbox_opens_on_a_kind_that_waits_with_the_best_first(maintainer):
    worse, better = (proposal("dispute", rank=rank) for rank in (2, 1))
    proposal("dispute", state="dismissed")
    page = maintainer.get("/admin/conventions/proposal/?kind=nonsense&state=unheard-of", follow=True)
    assert page.redirect_chain == [(listed("candidate"), 302)]
    assert maintainer.get("/admin/conventions/proposal/?state=%00").status_code == 400
    page = maintainer.get("/admin/conventions/proposal/", follow=True)
    assert (list(page.context["cl"].result_list), page.context["counts"]["dispute"]) == ([better, worse], 2)


def test_the_tabs_keep_to_the_chosen_repository(maintainer):
    (thread,) = threads(1)
    proposal("dispute", [thread]), proposal("dispute")
    page = maintainer.get(f"{listed('candidate')}&{urlencode({'repository': thread.repository.name})}")
    tab = re.search(r'href="(\?kind=dispute[^"]*)"', page.text)[1]
    assert page.context["counts"]["dispute"] == 1
    assert maintainer.get(page.request["PATH_INFO"] + unescape(tab)).context["cl"].result_count == 1


def test_a_double_click_on_accept_ends_on_the_one_new_convention(maintainer):
    candidate = proposal("candidate", threads(1, 2))
    first, second = (maintainer.post(page_of(candidate), {"decision": "accept"}) for _ in range(2))
    assert first.url == second.url == page_of(Convention.objects.get(shipped__isnull=True))


def test_dismissing_leads_to_the_next_and_can_be_undone(maintainer):
    first, second = (proposal("candidate", rank=rank) for rank in (1, 2))
    assert maintainer.post(page_of(first), {"decision": "dismiss"}).url == page_of(second)
    assert "Put back in the inbox" in maintainer.get(page_of(first)).text
    maintainer.post(page_of(first), {"decision": "put_back"})
    assert state_of(first) == "open"


def test_a_proposal_that_mining_withdrew_says_so(maintainer):
    candidate = proposal("candidate")
    url = page_of(candidate)
    candidate.delete()
    assert "withdrawn" in maintainer.post(url, {"decision": "accept"}, follow=True).text


def test_deciding_in_bulk(maintainer, comma):
    rows = [proposal("candidate", [thread]) for thread in threads(1, 2, 3, 4)]
    in_bulk(maintainer, listed("candidate"), "dismiss", rows)
    assert {state_of(row) for row in rows} == {"dismissed"}
    in_bulk(maintainer, listed("candidate", "dismissed"), "put_back", rows)
    in_bulk(maintainer, listed("candidate"), "accept", rows[:2])
    assert "Convention to merge into" in in_bulk(maintainer, listed("candidate"), "merge", rows[2:]).text
    in_bulk(maintainer, listed("candidate"), "merge", rows[2:], into=comma.pk)
    assert [state_of(row) for row in rows] == ["accepted", "accepted", "merged", "merged"]
    assert (Convention.objects.filter(shipped__isnull=True).count(), comma.links.count()) == (2, 2)


def test_merging_into_nothing_keeps_what_was_ticked(maintainer):
    cited = threads(1, 2)
    candidate = proposal("candidate", cited)
    page = maintainer.post(page_of(candidate), {"decision": "merge", "left_out": [cited[1].pk, "²", "9" * 5000]})
    assert "This field is required" in page.text
    assert f'value="{cited[1].pk}" checked' in page.text
    assert state_of(candidate) == "open"


def test_a_new_dispute_bears_only_on_the_conventions_chosen(maintainer, comma):
    cited = threads(1, 2)
    in_bulk(maintainer, listed("dispute"), "accept", [disagreement(*cited)])
    assert comma.slug not in current_rulebook().open_disputes
    maintainer.post(page_of(disagreement(*cited)), {"decision": "accept", "question": "Commas?", "about": comma.pk})
    [made] = current_rulebook().open_disputes[comma.slug]
    assert made.id == "commas"
    assert [(one.statement.zh, one.evidence[0].thread) for one in made.positions] == [
        (r"Keep \*args.", 1),
        ("Drop it.", 2),
    ]


def test_merging_into_a_dispute_asks_which_position_each_side_supports(maintainer):
    argument, dispute = disagreement(*threads(1, 2)), Dispute.objects.first()
    backed, count = dispute.positions.first(), dispute.positions.count()
    assert "A new position" in maintainer.post(page_of(argument), {"likely": dispute.pk}).text
    assert state_of(argument) == "open"
    maintainer.post(page_of(argument), {"decision": "merge", "into": dispute.pk, "side-0": backed.pk, "side-1": ""})
    added = dispute.positions.last()
    assert (backed.evidence.last().thread, added.evidence.get().thread) == (1, 2)
    assert (added.statement_en, dispute.positions.count(), state_of(argument)) == ("Drop it.", count + 1, "merged")


@pytest.mark.parametrize(
    ("decision", "title", "severity"),
    [("accept", "Theirs", "warning"), ("both", "Theirs", "note"), ("dismiss", "", "note")],
)
def test_an_upgrade_conflict_is_shown_as_a_diff_and_decided(maintainer, comma, decision, title, severity):
    theirs = replace(comma.as_value(), title=Text(comma.title_zh, "Theirs"))
    Convention.objects.filter(pk=comma.pk).update(severity="note")
    conflict = upgrades.report(Convention.objects.get(pk=comma.pk), theirs)
    assert "Theirs" in maintainer.get(page_of(conflict)).text
    maintainer.post(page_of(conflict), {"decision": decision})
    now = Convention.objects.get(pk=comma.pk)
    assert (now.title_en, now.severity) == (title or comma.title_en, severity)
    assert state_of(conflict) != "open"


def test_users_text_stays_text(maintainer, comma):
    details = {"terms": [MARKUP], "examples": [dict.fromkeys(("path", "before", "after"), MARKUP)]}
    thread = stored(comment(1, MARKUP))
    sides = {"sides": [{"quotation": MARKUP, "threads": [thread.pk]}]}
    rows = [
        proposal("candidate", [thread], MARKUP, details=details, reason_zh=MARKUP, reason_en=MARKUP),
        proposal("dispute", [thread], MARKUP, details=sides, reason_zh=MARKUP, reason_en=MARKUP),
        suggestions.challenge(User.objects.get(), comma.slug, MARKUP, MARKUP, "javascript:alert(1)"),
    ]
    for row in rows:
        pages = [maintainer.get(listed(row.kind)), maintainer.get(page_of(row))]
        if row.kind != "candidate":
            pages.append(maintainer.post(page_of(row), {"likely": Dispute.objects.first().pk}))
        for decision in ("dismiss", "put_back", "accept"):
            pages.append(maintainer.post(page_of(row), {"decision": decision}, follow=True))
        for page in pages:
            assert escape(MARKUP) in page.text
            assert not any(raw in page.text for raw in ("<script>alert", "<img src=x", 'href="javascript'))


def test_a_page_takes_no_more_queries_for_more_threads(maintainer):
    few, many = proposal("candidate", threads(1, 2)), proposal("candidate", threads(*range(3, 9)))
    maintainer.get(page_of(few))
    assert queries_for(maintainer, page_of(few)) == queries_for(maintainer, page_of(many))


def test_mine_now_queues_one_job(maintainer):
    assert maintainer.get("/admin/conventions/proposal/mine/").status_code == 405
    for _ in range(2):
        page = maintainer.post("/admin/conventions/proposal/mine/", follow=True)
    assert "Mining: Queued" in page.text
    assert Job.objects.filter(kind=KIND).count() == 1


def test_each_decision_needs_its_permission(maintainer, comma):
    candidate, user = proposal("candidate"), User.objects.get()

    def statuses(*decisions):
        return {
            maintainer.post(page_of(candidate), {"decision": one, "into": comma.pk}).status_code for one in decisions
        }

    user.groups.clear()
    assert maintainer.get(page_of(candidate)).status_code == maintainer.get(listed("idea")).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_proposal"))
    assert "not decide them" in maintainer.get(page_of(candidate)).text
    assert statuses("accept", "merge", "dismiss", "put_back") == {403}
    assert maintainer.post("/admin/conventions/proposal/mine/").status_code == 403
    in_bulk(maintainer, listed("candidate"), "dismiss", [candidate])
    user.user_permissions.add(Permission.objects.get(codename="change_proposal"))
    assert statuses("accept", "merge", "both", "nonsense") == {403}
    in_bulk(maintainer, listed("candidate"), "accept", [candidate])
    assert Proposal.objects.get().state == "open"
    assert statuses("dismiss") == {302}
