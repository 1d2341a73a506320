"""What anyone could do to a file without a key, if one statement did not cover all of it."""

from pathlib import Path

import pytest

from mag18_audit import examine, read_audit_file, read_keys, verify
from mag18_audit.file import FileInParts, write_audit_file
from mag18_audit.statement import FIRST_FORMAT, sign_file
from mag18_store.signing import PrivateKey
from mag18_table.commands import Rewind
from tests.mag18_audit.forging import FIRST, HOUR, TRUSTED, Event, as_of_the_release, fails_at
from tests.support.scribe import KEY, Scribe

RELEASE = Path(__file__).parents[1] / "fixtures" / "1.0.0"
NOT_AS_SIGNED = "not as the host signed it"


def swap(names, one, other):
    names[one], names[other] = names[other], names[one]


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda file: swap(file.logs[0].entrant_names, 1, 2), id="the champion's name"),
        pytest.param(lambda file: file.logs[0].entrant_names.pop(1), id="a name as if erased"),
        pytest.param(lambda file: file.logs[0].entrant_names.update({1: "AdaB", 2: "éla"}), id="a letter moved"),
        pytest.param(lambda file: swap(file.handles, "account-1", "account-2"), id="two handles"),
        pytest.param(lambda file: file.handles.update({"other": file.handles.pop("account-1")}), id="a handle moved"),
        pytest.param(lambda file: file.logs[1].imported_names.append("Zoltán"), id="an imported name"),
        pytest.param(lambda file: file.logs.append(file.logs.pop(1)), id="the order of logs"),
        pytest.param(lambda file: file.logs.pop(), id="a game in play"),
        pytest.param(lambda file: file.statement.time.FromSeconds(2**31), id="the date"),
    ],
)
def test_nothing_beside_the_entries_can_be_changed(change):
    file = Event().file()
    verify(file, TRUSTED)
    change(file)
    with fails_at(None, NOT_AS_SIGNED, "cup"):
        verify(file, TRUSTED)


def test_an_older_copy_of_a_game_cannot_hide_that_it_was_reopened():
    event = Event().finish()
    older = event.file()
    event.referee(FIRST, Rewind(0))
    file = event.file()
    assert verify(file, TRUSTED).findings["cup"].moved_on == [FIRST]
    file.logs[1].CopyFrom(older.logs[1])
    with fails_at(None, NOT_AS_SIGNED):
        verify(file, TRUSTED)
    event.hear(FIRST)
    file = event.file()
    file.logs[1].CopyFrom(older.logs[1])
    with fails_at(None, "was not reopened", "cup"):
        verify(sign_file(file, KEY, event.host.now), TRUSTED)


def test_a_file_cannot_be_signed_again_by_somebody_else():
    event, other = Event(), PrivateKey.generate()
    file = event.file()
    swap(file.logs[0].entrant_names, 1, 2)
    file.keys.append(other.public.to_proto())
    for trusted in (TRUSTED, []):
        with fails_at(None, "another key"):
            verify(sign_file(file, other, event.host.now), trusted)


def test_a_new_file_cannot_shed_its_statement(scribe):
    file = scribe.audit_file()
    with fails_at(1, "claims to be from 1.0.0"):
        verify(as_of_the_release(file), TRUSTED)
    assert [each.account_id for each in examine(as_of_the_release(file), TRUSTED).false] == [""]
    file.format, file.handles["a1"] = FIRST_FORMAT, "Eve"
    with fails_at(10, NOT_AS_SIGNED):
        verify(file, TRUSTED)
    file = scribe.audit_file()
    file.ClearField("statement")
    with fails_at(10, "was removed"):
        verify(file, TRUSTED)


@pytest.mark.parametrize("name", ["audit.json", "tournament.audit.json"])
def test_a_file_from_the_release_verifies_and_is_told_what_it_does_not_prove(name):
    report = verify(read_audit_file((RELEASE / name).read_bytes()), read_keys((RELEASE / "keys.txt").read_text()))
    printed, found = "\n".join(report.describe()), report.as_json()
    assert printed.endswith("Verified.")
    assert "does not prove any name or handle" in found["not_proved"][0] in printed
    assert not found["whole_file_signed"]
    assert not any("names" in sentence for sentence in found["proved"])


def test_a_games_file_holds_no_other_log(scribe):
    file = scribe.audit_file()
    file.logs.append(Scribe("game-2").start().audited())
    with fails_at(10, "no part of it"):
        verify(sign_file(file, KEY, scribe.now + HOUR), TRUSTED)


def test_a_file_that_is_written_in_parts_is_the_same():
    event, parts = Event(), FileInParts()
    file = event.file()
    data = b"".join(map(parts.add, file.logs)) + parts.close(TRUSTED, file.handles, KEY, event.host.now)
    assert read_audit_file(data) == read_audit_file(write_audit_file(file)) == file
