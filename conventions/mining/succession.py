"""What people decided about a thread passes to the thread that takes its place. Mining makes the rest anew."""

from collections.abc import Mapping

from conventions.models import Link, Proposal


def hand_over(successors: Mapping[int, int]) -> None:
    for link in Link.objects.filter(thread__in=successors, is_confirmed=True):
        Link.objects.update_or_create(
            thread_id=successors[link.thread_id],
            convention_id=link.convention_id,
            defaults={"is_confirmed": True, "score": link.score},
        )
    citations = Proposal.threads.through.objects.filter(thread__in=successors).exclude(
        proposal__kind__in=(Proposal.Kind.CANDIDATE, Proposal.Kind.DISPUTE)
    )
    for citation in citations.select_related("proposal"):
        citation.proposal.threads.add(successors[citation.thread_id])
