"""A host makes up entries in a player's name, and signs them with its real key."""

import json
from dataclasses import replace

import pytest
from google.protobuf.json_format import MessageToDict

from mag18 import DraftMinor, Pass, Step
from mag18_api.convert import to_proto
from mag18_api.signed_commands import read_order
from mag18_api.v1.orders_pb2 import StandingOrder
from mag18_api.v1.signatures_pb2 import KeyChange
from mag18_api.v1.table_commands_pb2 import GameCommand
from mag18_client import BuyUpTo, PassThisRound, TableSettings
from mag18_competition.commands import WithdrawEntrant
from mag18_shared.exporting import Exporter
from mag18_store.senders import Sending, Signed, endorse, replace_with
from mag18_store.signing import PrivateKey
from mag18_table.commands import PlayMove, ProposePause, Role
from tests.support import eventually
from tests.support.games import start_game
from tests.support.tournaments import open_cup

MADE_UP = PlayMove(DraftMinor(2))
HOSTS_OWN = PrivateKey.generate()
NEVER_SENT = "fails at version {}: it is in your name, but you have no receipt for it and no key of yours signed it"


def evidence(player):
    """Each way in which a player can show what they sent."""
    return [
        ("--as", player.handle, "--receipt", player.receipts),
        ("--player-key", player.key_file),
        ("--as", player.handle, "--player-key", player.key.public),
    ]


def by_the_host(log_id, player, version, command=MADE_UP):
    sent = to_proto(command, GameCommand).SerializeToString()
    return Sending(log_id, player.account_id, "forged").sign(HOSTS_OWN, sent, expected_version=version)


@pytest.mark.parametrize("how", ["unsigned", "with another key", "after a replacement"])
async def test_a_move_made_up_in_a_players_name(club, game, audit, how):
    ada, signature = game.acting, by_the_host(game.game_id, game.acting, game.version)
    signed = {
        "unsigned": None,
        "with another key": Signed(signature),
        "after a replacement": Signed(signature, KeyChange(replacement=replace_with(HOSTS_OWN, ada.account_id))),
    }[how]
    for options in evidence(ada):
        await audit(game.game_id, *options)
    version = await club.forge(game.game_id, ada, MADE_UP, signed=signed)
    assert (await audit(game.game_id))["unsigned_moves"] == 1
    for options in evidence(ada):
        message = await audit(game.game_id, *options, fails=True)
        assert NEVER_SENT.format(version) in message
        assert (f"Its key is {HOSTS_OWN.public}." if signed else "It is unsigned.") in message


async def test_receipts_alone_expose_it_for_a_player_who_does_not_sign(club, audit):
    async def with_curl():
        return await club.device(await club.backend.new_player(), signs=False)

    game = await start_game(with_curl, 2)
    options = evidence(replace(game.acting, key_file=club.folder / "unused.key"))[0]
    await audit(game.game_id, *options)
    version = await club.forge(game.game_id, game.acting, MADE_UP)
    assert NEVER_SENT.format(version) in await audit(game.game_id, *options, fails=True)


async def test_the_same_with_the_players_handle_moved_to_another_id(club, game, audit, monkeypatch):
    ada, bela = game.players
    await club.forge(game.game_id, ada, MADE_UP)
    for decoy, fault in ((bela.account_id, "you sent it as the account"), ("decoy", "gives your name to")):

        async def handles(self, account_ids, decoy=decoy):
            return {ada.account_id: "someone", bela.account_id: bela.handle, decoy: ada.handle}

        monkeypatch.setattr(Exporter, "handles", handles)
        for options in evidence(ada):
            message = await audit(game.game_id, *options, fails=True)
            assert (fault if "--as" in options else "no key of yours") in message
    assert "which has no part in it" in await audit(game.game_id, "--as", ada.handle, fails=True)


async def test_a_receipt_that_the_host_puts_inside_the_file_excuses_nothing(club, game, mag18, tmp_path):
    ada, path = game.acting, tmp_path / "audit.json"
    version = await club.forge(game.game_id, ada, MADE_UP)
    receipt = (await club.backend.admin.views.get(game.game_id, min_version=version)).receipt
    file = json.loads(await club.export(game.game_id, "game")) | {"receipts": [{"receipt": MessageToDict(receipt)}]}
    path.write_text(json.dumps(file))
    told = await mag18("audit", "verify", path)
    assert "Receipts that agree with it: 0.\nReceipts inside the file that agree with it: 1." in told
    assert NEVER_SENT.format(version) in await mag18("audit", "verify", path, *evidence(ada)[0], status=1)


async def test_a_withdrawal_made_up_in_a_players_name(club, audit):
    cup = await open_cup(club.new_player, 3)
    await cup.of(2).withdraw(cup.id, reason="Ill")
    for options in (*evidence(cup.players[1]), *evidence(cup.players[2])):
        await audit(cup.id, *options, kind="tournament")
    version = await club.forge(cup.id, cup.players[1], WithdrawEntrant(1, "Ill"), kind="tournament")
    for options in evidence(cup.players[1]):
        assert NEVER_SENT.format(version) in await audit(cup.id, *options, kind="tournament", fails=True)


async def test_where_signatures_are_required_the_file_alone_exposes_it(club, audit):
    for has_signature in (False, True):
        game = await start_game(club.new_player, 2, TableSettings(require_signatures=True))
        signed = Signed(by_the_host(game.game_id, game.acting, game.version)) if has_signature else None
        await club.forge(game.game_id, game.acting, MADE_UP, signed=signed)
        assert "version 4: signatures are required here" in await audit(game.game_id, fails=True)


@pytest.mark.parametrize("trick", ["first key", "endorsement", "replacement"])
async def test_the_host_cannot_give_a_seat_its_own_key(club, game, audit, trick):
    ada = game.acting
    endorsement, replacement = endorse(HOSTS_OWN, ada.account_id, HOSTS_OWN.public), replace_with(HOSTS_OWN, "other")
    endorsement.endorser = ada.key.public.key
    change, fault = {
        "first key": (KeyChange(first_key=HOSTS_OWN.public.key), "a first key that cannot be theirs"),
        "endorsement": (KeyChange(endorsements=[endorsement]), "that the endorsing key never made"),
        "replacement": (KeyChange(replacement=replacement), "has not signed that"),
    }[trick]
    await club.forge(game.game_id, ada, MADE_UP, signed=Signed(by_the_host(game.game_id, ada, game.version), change))
    assert fault in await audit(game.game_id, fails=True)


@pytest.mark.parametrize("trick", ["another move", "later", "another game"])
async def test_a_true_signature_cannot_be_used_for_something_else(club, game, audit, trick):
    """The host has the signature from a request that it refused."""
    ada, log_id = game.acting, "another" if trick == "another game" else game.game_id
    sent = to_proto(PlayMove(DraftMinor(1)) if trick == "another move" else MADE_UP, GameCommand).SerializeToString()
    signed = Sending(log_id, ada.account_id, "forged").sign(ada.key, sent, expected_version=game.version)
    if trick == "later":
        await ada.client.games.undo(await ada.client.games.play(game, DraftMinor(1)), game.version)
    await club.forge(game.game_id, ada, MADE_UP, signed=Signed(signed))
    fault = {"another move": "signed another command", "later": "for version 3", "another game": "for another log"}
    assert fault[trick] in await audit(game.game_id, fails=True)


async def test_a_stored_command_cannot_be_stored_again(club, game, audit, monkeypatch):
    ada = game.acting
    await ada.client.games.propose_pause(game.game_id)
    first = (await club.entries(game.game_id))[-1]
    await ada.client.games.withdraw(game.game_id)
    monkeypatch.setattr("mag18_store.reader.Folded.likely_versions", lambda *_: ())
    await club.forge(
        game.game_id, ada, ProposePause(), signed=Signed(first.sender_signature), request_id=first.request_id
    )
    assert "has been used before" in await audit(game.game_id, fails=True)


async def test_a_key_in_a_tournaments_game_counts_only_if_the_entrant_claimed_with_it(club, audit):
    cup = await open_cup(club.new_player, 2, table_size=2, start=True)
    game = await cup.game(1, 1)
    first, second = (cup.players[seat.entrant] for seat in (await cup.table(1, 1)).seats)
    change = KeyChange(first_key=HOSTS_OWN.public.key)
    await club.forge(
        game.game_id, first, MADE_UP, signed=Signed(by_the_host(game.game_id, first, game.version), change)
    )
    phone = await club.device(second)
    await second.client.keys.endorse(phone.client.keys.public)
    await phone.client.games.play(game.game_id, DraftMinor(1))
    assert (await audit(cup.id, kind="tournament"))["unsigned_moves"] == 1
    assert NEVER_SENT.format(3) in await audit(cup.id, "--player-key", first.key_file, kind="tournament", fails=True)


async def with_an_order_that_has_passed(club):
    game = await start_game(club.new_player, 3)
    await game.play_until(lambda position: position.state.step is Step.STOCK)
    ada = game.acting
    await ada.client.games.set_orders(game.game_id, [PassThisRound(), BuyUpTo("SKEV", 6)])

    async def moved():
        return (await club.entries(game.game_id))[game.version :]

    (entry,) = await eventually(moved)
    return game, ada, entry


async def test_a_standing_orders_move_leads_back_to_the_signed_order_and_reveals_no_other(club, audit):
    game, ada, entry = await with_an_order_that_has_passed(club)
    assert read_order(entry.sender_signature.command).instruction == PassThisRound()
    assert b"SKEV" not in (await club.reader().logs.read(game.game_id))[-1]
    for options in evidence(ada):
        assert (await audit(game.game_id, *options))["unsigned_moves"] == 0


@pytest.mark.parametrize("trick", ["unsigned", "another move", "another round"])
async def test_a_standing_order_covers_no_other_move(club, audit, trick):
    game, ada, entry = await with_an_order_that_has_passed(club)
    await ada.client.games.set_orders(game.game_id, [])
    game.version = (await ada.client.games.undo(game.game_id, game.version)).version
    signed = Signed(entry.sender_signature)
    if trick == "another move":
        order = StandingOrder(instruction={"buy_up_to": {"major": "SKEV", "shares": 6}}).SerializeToString()
        signed = Signed(Sending(game.game_id, ada.account_id, None).sign(ada.key, order, entry.version, entry.hash))
    if trick == "another round":
        turn = game.game.state.turn
        await game.play_until(lambda now: now.state.step is Step.STOCK and now.state.turn > turn and game.acting is ada)
    signed.signature.given_at_version = game.version
    version = await club.forge(
        game.game_id, ada, PlayMove(Pass()), Role.STANDING_ORDER, signed=None if trick == "unsigned" else signed
    )
    fault = NEVER_SENT.format(version) if trick == "unsigned" else "that was signed does not make this move here"
    assert fault in await audit(game.game_id, "--player-key", ada.key_file, fails=True)


async def test_a_receipt_for_another_command_than_was_sent_to_a_tournament(club, audit):
    cup = await open_cup(club.new_player, 3)
    await cup.of(1).withdraw(cup.id, reason="Ill")
    book = cup.players[1].receipts
    claim, withdrawal = map(json.loads, book.read_text().splitlines())
    book.write_text(json.dumps(claim) + json.dumps(withdrawal | {"tournamentCommand": {"checkInEntrant": {}}}))
    assert "you sent CheckInEntrant" in await audit(cup.id, "--receipt", book, kind="tournament", fails=True)
