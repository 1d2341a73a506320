"""What surrounds a game: seats, consent, undo, clocks, referees, and who may do what."""
