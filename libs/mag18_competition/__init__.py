"""A tournament's rules: entry, seating, scoring and standings."""
