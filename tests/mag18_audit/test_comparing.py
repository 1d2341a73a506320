"""Two files of one game or tournament."""

import json

from mag18_audit import SignedFile, compare
from mag18_audit.refusals import DifferentHosts, NothingInCommon
from mag18_audit.statement import sign_file
from mag18_cli.main import run
from mag18_competition.commands import EditEntry
from mag18_store.signing import PrivateKey
from mag18_table.commands import Rewind
from tests.mag18_audit.forging import FIRST, HOUR, SECOND, TRUSTED, Event, fails_at
from tests.support import refused
from tests.support.scribe import KEY, Scribe


def compared(first, second, trusted=TRUSTED):
    return compare(SignedFile(first, trusted), SignedFile(second, trusted))


def split_at(comparison):
    return [(each.failure.log_id, each.failure.version) for each in comparison.false]


def test_a_later_file_continues_an_earlier_one(scribe):
    earlier, later = scribe.audit_file(), scribe.play().audit_file()
    outcomes = [compared(*files).outcome for files in [(earlier, later), (later, earlier), (later, later)]]
    assert outcomes == ["second_continues", "first_continues", "same"]


def test_two_legal_histories_prove_a_split(scribe, tmp_path, capsys):
    for name, move in zip("ab", scribe.game.legal_moves, strict=False):
        (tmp_path / name).write_bytes(scribe.branch().play(move).play().audit_bytes())
    command = ["audit", "compare", str(tmp_path / "a"), str(tmp_path / "b"), "--key", str(KEY.public)]
    assert run(command) == 1
    assert "version 11: the host signed two different entries here" in capsys.readouterr().out
    assert run([*command, "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["outcome"] == "split"
    (tmp_path / "b").write_bytes(scribe.audit_bytes())
    assert (run(command), capsys.readouterr().out.splitlines()[-1]) == (0, "The first file continues the second.")


def test_a_later_file_with_less_in_it_proves_that_the_log_was_cut_back(scribe):
    longer = scribe.branch().play().audit_file()
    scribe.now += HOUR
    assert split_at(compared(longer, scribe.audit_file())) == [("game-1", 11)]
    assert split_at(compared(scribe.audit_file(), longer)) == [("game-1", 11)]


def test_a_server_that_has_less_than_its_own_earlier_file_has_cut_the_log_back_however_soon(scribe):
    longer, shorter = (SignedFile(each.audit_file(), TRUSTED) for each in (scribe.branch().play(), scribe))
    assert split_at(compare(longer, shorter, in_order=True)) == [("game-1", 11)]


def test_a_tournament_that_later_leaves_out_a_game_or_its_reopening_is_split():
    event = Event().finish()
    before = event.games[FIRST].branch()
    own = event.referee(FIRST, Rewind(0)).audit_file()
    assert compared(own, event.file()).outcome == "same"
    event.host.now += HOUR
    assert split_at(compared(own, event.file([before, event.games[SECOND]]))) == [(FIRST, 5)]

    event = Event()
    whole = event.file()
    assert compared(event.file([event.games[SECOND]]), whole).outcome == "second_continues"
    assert split_at(compared(whole, event.file([event.games[SECOND]], event.host.now + HOUR))) == [(FIRST, 1)]


def test_names_that_the_host_changed_are_listed():
    event = Event()
    renamed = event.file()
    renamed.logs[0].entrant_names[1] = "Eve"
    del renamed.logs[0].entrant_names[2]
    (line,) = compared(event.file(), sign_file(renamed, KEY, event.host.now)).renamed
    assert line == 'Entrant 1 of cup is "Ada" in the first file, and "Eve" in the second.'


def test_a_name_or_a_handle_that_changed_with_no_entry_to_correct_it_is_false():
    event = Event()
    honest = event.file()

    def faults(names=(), handles=(), earlier=honest):
        later = event.file()
        later.logs[0].entrant_names.update(names)
        later.handles.update(handles)
        later = sign_file(later, KEY, event.host.now)
        assert compared(later, earlier).outcome.count("split") == compared(earlier, later).outcome.count("split")
        return [each.failure.fault for each in compared(earlier, later).false]

    swapped = {1: "Béla", 2: "Ada"}
    assert faults(swapped)[0].startswith('the host signed both "Ada" and "Béla" as the name of entrant 1')
    assert faults(handles={"account-1": "eve"}) == [
        'the host signed both "ada" and "eve" as the handle of the account account-1'
    ]
    assert faults(handles={"account-1": ""}) == []
    event.host.do(EditEntry(1, "A slip", details=("name",)))
    event.host.do(EditEntry(2, "A slip", details=("email",)))
    assert faults({1: "Adél"}) == []
    assert ["entrant 2" in fault for fault in faults(swapped)] == [True]
    assert len(faults({1: "Adél"}, earlier=event.file())) == 1


def test_a_file_that_the_host_did_not_sign_proves_no_split(scribe):
    made_up = Scribe(key=PrivateKey.generate()).start().audit_file(KEY.public)
    with fails_at(1, "not trusted"):
        compared(scribe.audit_file(), made_up)
    with refused(DifferentHosts()):
        compared(scribe.audit_file(), made_up, [])
    with refused(NothingInCommon()):
        compared(scribe.audit_file(), Scribe("game-2").start().audit_file())
