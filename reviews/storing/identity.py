"""A repository is its GitHub id. Its name can change."""

from collections.abc import Iterator

from reviews import repositories
from reviews.models import Comment, DeletedComment, PullRequest, Repository, RepositoryName, Resolved, Sync, Thread
from reviews.records import Anchor, Author, CommentRecord, Fact, Kind, Outcome, PullRecord, RepositoryRecord, Resolution
from reviews.removal import remove_repository
from reviews.signals import threads_superseded
from reviews.storing.batch import Batch


def identify(record: RepositoryRecord) -> None:
    """Afterwards the record's name leads to the repository that has its id."""
    if record.github_id is None:
        return
    name = record.repository
    owner = repositories.held(Repository.objects.filter(github_id=record.github_id)).first()
    bearer = repositories.held(repositories.named(name)).first()
    if bearer and bearer.github_id not in (None, record.github_id):
        if bearer.name.lower() == name.lower():
            return  # Made anew under the same name, which is all that exports and citations know it by.
        bearer.former_names.filter(name=name.lower()).delete()
        bearer = None
    if owner is None:
        owner = bearer or repositories.locked(name)
        owner.github_id = record.github_id
        owner.save(update_fields=["github_id"])
    elif bearer != owner:
        if bearer:
            _merge(bearer, into=owner)
        RepositoryName.objects.create(repository=owner, name=name.lower())
    if record.is_current and owner.name != name:
        repositories.rename(owner, name)


def _merge(other: Repository, into: Repository) -> None:
    """Two names turned out to be one repository."""
    DeletedComment.objects.filter(repository=other).update(repository=into)
    for pull in other.pull_requests.all():
        Batch(into, fresh=False).write(list(_facts_of(pull, into.name)))
        threads_superseded.send(Thread, successors=_successors(pull, into))
    other.former_names.update(repository=into)
    if not Sync.objects.filter(repository=into).exists():
        Sync.objects.filter(repository=other).update(repository=into)
    into.readers.add(*other.readers.all())
    into.is_private |= other.is_private
    into.save(update_fields=["is_private"])
    remove_repository(other)


def _successors(pull: PullRequest, into: Repository) -> dict[int, int]:
    """Each thread lives on in the one that has taken its comments, which are known by an id or a saved page's key."""
    copies = Comment.objects.filter(repository=into, pull_request__number=pull.number).exclude(thread=None)
    homes: dict[int | str | None, int] = {}
    for github_id, key, thread in copies.values_list("github_id", "key", "thread"):
        homes |= {name: thread for name in (github_id, key) if name}
    originals = pull.comments.exclude(thread=None).values_list("github_id", "key", "thread")
    return {thread: home for github_id, key, thread in originals if (home := homes.get(github_id) or homes.get(key))}


def _facts_of(pull: PullRequest, name: str) -> Iterator[Fact]:
    times = pull.created_at, pull.updated_at
    yield PullRecord(name, pull.number, pull.title, pull.body, _author(pull), Outcome(pull.outcome), *times, pull.url)
    for row in pull.comments.select_related("thread"):
        thread = row.thread
        place = (thread.path, thread.start_line, thread.line, thread.side, thread.commit, thread.hunk) if thread else ()
        yield CommentRecord(
            name,
            pull.number,
            Kind(row.kind),
            row.body,
            github_id=row.github_id,
            key=row.key if row.github_id is None else "",
            root=thread.root if thread else None,
            anchor=Anchor(*place),
            author=_author(row),
            verdict=row.verdict,
            created_at=row.created_at,
            updated_at=row.updated_at,
            url=row.url,
        )
    for thread in pull.threads.exclude(resolved=Resolved.UNKNOWN):
        yield Resolution(name, thread.root, thread.resolved == Resolved.YES, thread.resolved_as_of)


def _author(row: PullRequest | Comment) -> Author:
    return Author(row.author, row.author_github_id, getattr(row, "role", ""), row.is_bot)
