"""`make bench`: the speed of the engine against its targets. `docs/performance.md` gives the method."""
