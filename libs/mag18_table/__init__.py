"""What surrounds a game: seats, consent, undo, clocks, referees, and who may do what. Time is an argument.

A game's log stores a `table.Table`. To handle a caller's command:

1. `access.actor_for` gives the caller's role, or refuses a game that they may not see;
2. `decide.decide` gives the `events.GameRecord` to store, or raises `mag18.Refused`;
3. `evolve.evolve` folds a stored record into the table.
"""
