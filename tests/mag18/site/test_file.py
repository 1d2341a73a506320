import gzip
import io
import json
from pathlib import Path

import pytest

from mag18 import DraftMinor, Option, Refused
from mag18.site import MAX_ACTIONS, MAX_BYTES, MAX_NESTING, Player, read_export
from mag18.site.refusals import (
    AnotherTitle,
    BadField,
    FileCutOff,
    FileOverLimit,
    GameArchived,
    NotAnExport,
)
from tests.mag18.site.files import action_refused, read, refusal_of, then

BID = {"id": 1, "type": "bid", "entity": 0, "entity_type": "player", "minor": "1", "price": 0}
FILE = {
    "title": "18Mag",
    "id": "hs_abc_17",
    "players": [{"id": 0, "name": "Előd"}, {"id": "b", "name": "Béla"}],
    "settings": {"seed": 42, "optional_rules": []},
    "actions": [BID],
}
TEXT = json.dumps(FILE, ensure_ascii=False, indent=2)


@pytest.mark.parametrize(
    "data",
    [
        json.dumps(FILE, sort_keys=True).encode(),
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        f"\r\n{TEXT}\n\n".replace("\n", "\r\n").replace("  ", "\t").encode(),
        TEXT.replace('"id": 0', '"id": 0.0').encode(),
    ],
    ids=["escaped", "accents", "byte-order mark", "UTF-16", "Windows", "a whole number with a point"],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    imported = read(data)
    assert imported.players == (Player("0", "Előd"), Player("b", "Béla"))
    assert [played.move for played in imported.game.history] == [DraftMinor(1)]


@pytest.mark.parametrize(
    ("settings", "id", "seed"),
    [
        ({"seed": 0}, 5, 0),
        ({"seed": "12"}, 5, 12),
        ({"seed": ""}, "hs_abc_17", 17),
        ({"seed": None, "optional_rules": None}, 5, 5),
        ({}, "hs_abc", 0),
        ({"seed": 2**31 + 1}, 5, 1),
    ],
)
def test_the_seed_comes_from_the_settings_or_else_from_the_id(settings, id, seed):
    assert read(FILE | {"settings": settings, "id": id}).game.state.setup.seed == seed


def test_a_seed_that_is_no_number_is_refused_under_its_own_name():
    assert refusal_of(FILE | {"settings": {"seed": "n/a"}}).field == "settings.seed"


def test_a_player_without_an_id_goes_by_name():
    file = FILE | {"players": [{"name": "Anna"}, {"name": "Béla"}], "actions": [BID | {"entity": "Anna"}]}
    assert read(file).scores == {"Anna": 0, "Béla": 0}


def test_two_players_keep_only_standard_dividends():
    settings = {"optional_rules": ["supporters", "standard_divs", "new_major"]}
    assert read(FILE | {"settings": settings}).game.state.setup.options == (Option.STANDARD_DIVS,)


def test_variants_that_exclude_each_other_are_refused():
    players = [{"name": name} for name in "ABC"]
    settings = {"optional_rules": ["new_minors_simple", "new_minors_challenge"]}
    assert refusal_of(FILE | {"players": players, "settings": settings}).code == "OPTIONS_CONFLICT"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (Path("game.json"), "it is a file's name"),
        ("game.json", "it is a file's name"),
        (FILE, "it is of type dict"),
        (io.BytesIO(), "it is of type BytesIO"),
        (None, "it is of type NoneType"),
    ],
)
def test_anything_but_a_files_contents_is_refused_in_plain_words(given, cause):
    with pytest.raises(Refused, match=f"{cause}, and .* contents are needed"):
        read_export(given)


def test_contents_may_be_text_or_bytes():
    assert read_export("\ufeff" + TEXT).game == read_export(TEXT).game
    assert read_export(TEXT).game.history == read_export(bytearray(TEXT.encode())).game.history != []


def test_a_game_that_has_not_begun_is_read():
    assert read(FILE | {"status": "active", "actions": [], "result": {}}).game.history == []


@pytest.mark.parametrize(
    ("file", "refusal"),
    [
        (FILE | {"title": "1830\n"}, AnotherTitle("'1830\\n'")),
        (FILE | {"status": "archived", "actions": []}, GameArchived()),
        (FILE | {"result": {"0": 10, "b": 20}, "actions": None}, GameArchived()),
        (b" \n", NotAnExport("it is empty")),
        (b"\n<!DOCTYPE html><html>", NotAnExport("it is a web page, not the game's data")),
        (gzip.compress(TEXT.encode()), NotAnExport("it is not text in UTF-8")),
        (TEXT.encode("iso-8859-2"), NotAnExport("it is not text in UTF-8")),
        (b'{"title": "18Mag",, "id": 1}', NotAnExport("it is not JSON at line 1, column 19")),
        (b'{"title": "18Mag"} and more', NotAnExport("it is not JSON at line 1, column 20")),
        (b'{"id": ' + b"1" * 5000 + b"}", NotAnExport("it holds a number that is too long")),
        (b"[1]", NotAnExport("it names no title")),
        ({"game": FILE}, NotAnExport("it names no title")),
        ({"title": "18Mag", "actions": []}, BadField("players", "field required")),
        (FILE | {"players": "Anna"}, BadField("players", "input should be a list, not 'Anna'")),
        (FILE | {"settings": [1]}, BadField("settings", "input should be an object")),
        (FILE | {"players": [{"name": "A"}] * 2}, BadField("players", "two of them have the same id")),
        (FILE | {"actions": [BID, BID]}, BadField("id", "the action after 1 must have a higher id")),
    ],
    ids=lambda value: getattr(value, "code", ""),
)
def test_a_wrong_file_is_refused_with_its_cause(file, refusal):
    assert refusal_of(file) == refusal


def test_a_file_cut_off_anywhere_is_called_cut_off():
    data = json.dumps(FILE | {"loaded": True, "description": "a } b"}, ensure_ascii=False).encode()
    assert {refusal_of(data[:length]) for length in range(4, len(data))} == {FileCutOff()}


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"type": "bankrupt"}, "type"),
        ({"minor": "one\n"}, "minor"),
        ({"minor": 2**40}, "minor"),
        ({"entity": None}, "entity"),
        ({"corporation": "SIK"}, "minor"),
        ({"type": "lay_tile", "hex": "E12", "tile": "L33", "rotation": 2}, "tile"),
    ],
)
def test_a_malformed_action_is_named_with_its_field(change, field):
    file = FILE | {"actions": [BID | change | {"id": 7}]}
    assert action_refused(file) == (7, "BAD_FIELD")
    assert f"The field {field} is wrong" in str(refusal_of(file))


def test_the_size_is_limited():
    assert read(TEXT.encode().ljust(MAX_BYTES))
    assert refusal_of(TEXT.encode().ljust(MAX_BYTES + 1)) == FileOverLimit(MAX_BYTES, "bytes")


def test_the_nesting_is_limited():
    def nested(levels):
        return TEXT.encode()[:-1] + b', "extra": ' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"

    assert read(nested(MAX_NESTING))
    too_deep = FileOverLimit(MAX_NESTING, "levels of nesting")
    assert refusal_of(nested(MAX_NESTING + 1)) == refusal_of(nested(100_000)) == too_deep


def test_the_number_of_actions_is_limited():
    chat = [{"type": "message"}] * (MAX_ACTIONS - 1)
    assert read(then(FILE, *chat))
    assert refusal_of(then(FILE, *chat, chat[0])) == FileOverLimit(MAX_ACTIONS, "actions")


def test_automatic_actions_count_towards_the_limit():
    passes = [{"type": "pass", "entity": 0, "entity_type": "player"}] * MAX_ACTIONS
    assert refusal_of(FILE | {"actions": [BID | {"auto_actions": passes}]}) == FileOverLimit(MAX_ACTIONS, "actions")
