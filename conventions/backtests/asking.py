"""The threads that are known to ask for a convention."""

from functools import reduce
from operator import or_

from django.db.models import Q

from conventions import asked, discussions
from conventions.inbox.decisions import REQUESTS
from conventions.models import Convention, Proposal
from reviews import repositories
from reviews.selectors import Viewer, visible_threads

_TAKEN_UP = (Proposal.State.ACCEPTED, Proposal.State.MERGED)


def threads_asking_for(row: Convention, user: Viewer) -> set[int]:
    """Those linked to it, those that it cites, and those of the proposals that went into it."""
    visible, convention = visible_threads(user), row.as_value()
    # Not challenges: they cite threads that speak against the convention.
    proposals = Proposal.objects.filter(convention=row, state__in=_TAKEN_UP, kind__in=REQUESTS)
    named = [
        Q(root=evidence.thread, repository__in=repositories.named(evidence.repository))
        for evidence in convention.evidence
        if evidence.thread
    ]
    return {
        *asked.trusted_links(user).filter(convention=row).values_list("thread", flat=True),
        *visible.filter(proposals__in=proposals).values_list("pk", flat=True),
        *(visible.filter(reduce(or_, named)).values_list("pk", flat=True) if named else ()),
        *(
            cited.threads[0].pk
            for cited in discussions.of_convention(convention, visible)
            if cited.threads and not cited.evidence.thread
        ),
    }
