"""The commands. One that needs Django imports it only when it runs."""
