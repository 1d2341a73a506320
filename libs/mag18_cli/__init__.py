"""The `mag18` command."""
