from django.dispatch import Signal

# With `run`, inside the transaction in which its job became done, failed or cancelled.
run_ended = Signal()
# With the engine's `version`, when a worker that can run examples on the CPU has started.
engine_started = Signal()
