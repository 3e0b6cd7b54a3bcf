from django.dispatch import Signal

# With `job`, inside the transaction in which it became done, failed or cancelled.
job_ended = Signal()
