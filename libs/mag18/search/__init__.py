"""Searches over the track.

- `reach` finds what a company's traces reach (rule 7.2), over the numbered hex sides of `gates`.
- `best` finds the best run. It has `duties` hand the rail cars out to the trains, and `lines` find the best route for
  one train on the stops and legs of `network`.
"""

from mag18.search.best import clear_caches

__all__ = ["clear_caches"]
