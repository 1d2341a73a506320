"""The tournament service. Its rules are `mag18_competition`.

`logs` are the truth, and `tournaments` is the one way to add to them. `entrants` and `lists` keep what stays
outside them. `entry` hands out and checks codes, `tables` asks for games and hears their results, and `following`
and `exports` only read.
"""
