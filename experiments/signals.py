from django.dispatch import Signal

# With `run`, inside the transaction in which its job became done, failed or cancelled.
run_ended = Signal()
