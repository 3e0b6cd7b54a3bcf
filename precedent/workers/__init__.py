"""Starting, watching and stopping the Celery workers of `precedent serve` and `precedent worker`."""
