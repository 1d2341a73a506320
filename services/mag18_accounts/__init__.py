"""The accounts service: handles, passwords and tokens."""
