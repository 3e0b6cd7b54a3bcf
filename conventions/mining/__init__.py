"""What threads ask for. `links`, `candidates` and `disputes` read plain values; `runs` brings the database."""
