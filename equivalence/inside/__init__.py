"""What runs inside the sandbox, and the only place where torch and paddle are imported."""
