"""The projection service: everything that reads games.

`indexes` keeps the only stored read models, a summary of each game and its place in the lists, and wakes whoever
waits on it. `lists` reads them, and `upkeep` rebuilds and checks them. `views`, `history` and `watches` are made from
the log when asked for, with the names that `naming` looks up. `servicer` answers ViewService with all of these.
"""
