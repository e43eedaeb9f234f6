"""A motion graph over any takes, for walking paths and for sparring (Quan, parts 2 and 3.2)."""
