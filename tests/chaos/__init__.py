"""Bots play on the production shape through a seeded schedule of faults, and then everything is checked.

`play` has the bots and what they keep, `faults` what goes wrong, `checks` the verdict, and `run` joins them.
"""
