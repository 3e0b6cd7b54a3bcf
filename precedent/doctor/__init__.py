"""`precedent doctor`: what is missing, found out without changing anything."""
