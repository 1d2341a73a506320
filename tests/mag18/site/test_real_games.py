import json

import pytest

from mag18.words import OldRule
from tests.mag18.site.files import read


@pytest.mark.parametrize(
    ("name", "old_rules"),
    [
        ("hs_puhjabag_1762198060", set()),
        ("hs_tfagolvf_76622", set()),
        ("plus_train_power", set()),
        ("76622", {OldRule.LATE_PRIORITY}),
        ("32695", {OldRule.LATE_PRIORITY, OldRule.SEED_FROM_ID, OldRule.FREE_SZOLNOK}),
    ],
)
def test_a_real_export_replays_to_its_recorded_result(shared, name, old_rules):
    data = (shared / "conformance" / "real" / f"{name}.export.json").read_bytes()
    imported = read(data)
    assert imported.game.is_over
    assert sorted(imported.scores.values()) == sorted(json.loads(data)["result"].values())
    assert (set(imported.old_rules), imported.notes) == (old_rules, ())
