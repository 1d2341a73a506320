"""`make wheel`: the built wheel, as a stranger gets it. It downloads much, so `make test` leaves it out."""
