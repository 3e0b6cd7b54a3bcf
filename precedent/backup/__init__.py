"""Backing the database up, and restoring it on either engine. docs/backup.md describes the file."""


class BackupError(Exception):
    """Says what is wrong in words for the operator."""
