"""The game service: it judges commands and appends them to each game's log."""
