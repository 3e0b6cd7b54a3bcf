from django.dispatch import Signal

# Sent inside the transaction that added, changed or removed threads of `repository_id`. `thread_ids` has those that
# were added or changed, and perhaps some that are gone.
threads_changed = Signal()
# Sent at the end of the transaction that removed a person or a repository: no trace of their words is to be kept.
words_erased = Signal()
# Sent inside the transaction that finds threads to be others, before it deletes them. `successors` maps each one's
# primary key to that of the thread which lives on.
threads_superseded = Signal()
