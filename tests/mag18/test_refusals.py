"""What is true of every refusal of the rules."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from mag18 import refusals
from mag18.refusal import Refusal
from mag18.rules import routes

HERE = Path(__file__).parent
RULE_TESTS = "".join(path.read_text() for path in (HERE / "rules").glob("test_*.py"))
RULEBOOK = (HERE.parents[1] / "docs" / "rules.md").read_text()
KINDS = [kind for kind in Refusal.__subclasses__() if kind.__module__ in (refusals.__name__, routes.__name__)]


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_a_sentence_that_gives_its_facts_and_cites_a_rule_of_the_rulebook(kind):
    facts = {fact.name: f"<{fact.name}>" for fact in fields(kind)}
    sentence = str(kind(**facts))
    assert sentence.endswith(f" (rule {kind.rule})." if kind.rule else ".")
    assert [fact for fact in facts.values() if fact not in sentence] == []
    assert not kind.rule or f"\n**{kind.rule}" in RULEBOOK or f"\n## {kind.rule}. " in RULEBOOK


@pytest.mark.parametrize("kind", KINDS)
def test_some_test_of_the_rules_expects_it(kind):
    assert re.search(rf"==\s+\(?\s*{kind.__name__}\(", RULE_TESTS)


def test_no_two_have_the_same_code():
    assert len({kind.code for kind in KINDS}) == len(KINDS) > 50
