"""Naming the first difference."""

import json


class Difference(Exception):
    """We and a case disagree."""


def expect(what, ours, theirs):
    """Raise a `Difference` that names the innermost field in which the two differ."""
    if ours == theirs:
        return
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in {**theirs, **ours}:
            expect(f"{what}.{key}", ours.get(key, "absent"), theirs.get(key, "absent"))
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            expect(f"{what}[{index}]", *pair)
    raise Difference(f"{what}: we have {show(ours)}, the case has {show(theirs)}")


def show(value):
    return json.dumps(value, default=repr)
