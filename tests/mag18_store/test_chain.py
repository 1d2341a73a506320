import hashlib
import subprocess
import sys
from datetime import timedelta

import pytest
from nacl.signing import VerifyKey

from mag18.refusal import Refused
from mag18_api.v1 import log_pb2
from mag18_store.chain import EPOCH, seal, unseal, verify
from mag18_store.errors import MalformedKey
from mag18_store.signing import PrivateKey, PublicKey
from tests.mag18_store.tally import KEY
from tests.support import refused

OTHER_KEY = PrivateKey(bytes(32))


def chain(records=(b"a", b"b", b"c"), log_id="g", keys=(KEY,) * 3, seconds=(1, 2, 2)):
    stored, previous = [], b""
    for version, (record, key, second) in enumerate(zip(records, keys, seconds, strict=True), start=1):
        entry = log_pb2.Entry(version=version, previous_hash=previous, record=record, time={"seconds": second})
        stored.append(seal(key, log_id, entry))
        previous = unseal(log_id, stored[-1], bytes).hash
    return stored


def closing(stored, log_id="g"):
    last = unseal(log_id, stored[-1], bytes)
    return KEY.statement(log_id, last.version, last.hash, EPOCH + timedelta(seconds=9.5))


def fault(stored, statement=None):
    with pytest.raises(Refused) as caught:
        verify("g", stored, [KEY.public], statement)
    return caught.value.refusal


A, B, C = GOOD = chain()
RIVAL = chain(records=(b"a", b"x", b"c"))


def test_a_whole_chain_verifies_across_a_change_of_key():
    stored = chain(keys=(OTHER_KEY, KEY, KEY))
    entries = verify("g", stored, [KEY.public, OTHER_KEY.public], closing(stored))
    assert [entry.record for entry in entries] == [b"a", b"b", b"c"]


def test_a_changed_byte_anywhere_in_an_entry_is_caught_at_its_version():
    for at in range(len(B)):
        for flip in (1, 128):
            assert fault([A, B[:at] + bytes([B[at] ^ flip]) + B[at + 1 :], C]).version == 2


@pytest.mark.parametrize(
    ("stored", "statement", "version", "why"),
    [
        ([B, C], None, 1, "removed"),
        ([A, C], None, 2, "removed"),
        ([A, A, B], None, 2, "repeated"),
        ([A, C, B], None, 2, "moved"),
        (chain(log_id="h"), None, 1, "another log"),
        (chain(keys=(OTHER_KEY,) * 3), None, 1, "unknown key"),
        ([A, B, RIVAL[2]], None, 3, "different history"),
        (chain(seconds=(1, 2, 1)), None, 3, "dated before"),
        ([A, B], closing(GOOD), 3, "cut off"),
        ([], closing(GOOD), 1, "cut off"),
        (GOOD, closing([A, B]), 3, "after the end"),
        (GOOD, closing(RIVAL), 3, "different history"),
        (GOOD, closing(GOOD, "h"), 3, "another log"),
        (GOOD, log_pb2.Statement(), 3, "unknown key"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_tampering_is_named_with_its_first_bad_version(stored, statement, version, why):
    broken = fault(stored, statement)
    assert broken.version == version
    assert why in broken.fault


def test_a_statement_with_another_time_is_caught():
    statement = closing(GOOD)
    statement.time.nanos += 1
    assert "altered" in fault(GOOD, statement).fault


def test_a_receipt_cannot_pass_as_a_statement():
    receipt = unseal("g", B, bytes).receipt
    assert KEY.public.has_signed(receipt)
    fields = {field.name: value for field, value in receipt.ListFields()}
    assert not KEY.public.has_signed(log_pb2.Statement(**fields))


def test_the_signed_bytes_are_as_the_proto_file_describes():
    signed, statement, key = log_pb2.SignedEntry.FromString(C), closing(GOOD), VerifyKey(KEY.public.key)
    place = b"g\0\0\0\0\3" + hashlib.sha256(signed.entry).digest()
    assert key.verify(b"mag18 entry\0" + place, signed.signature)
    assert key.verify(b"mag18 statement\0" + place + (9).to_bytes(8) + (5 * 10**8).to_bytes(4), statement.signature)
    assert statement.key_id == hashlib.sha256(KEY.public.key).hexdigest()[:16]


def test_keys_survive_being_written_down_in_any_case():
    key = PrivateKey.generate()
    assert PrivateKey.from_text(key.to_text() + "\r\n").public == key.public
    assert PublicKey.from_text(f" {key.public}".upper()) == key.public
    assert key.to_text()[-64:] not in f"{key} {key!r}"


@pytest.mark.parametrize("text", ["", KEY.to_text(), str(KEY.public)[:-1]])
def test_anything_else_is_not_a_public_key(text):
    with refused(MalformedKey("mag18-public-")):
        PublicKey.from_text(text)


def test_verifying_needs_no_redis():
    subprocess.run(
        [sys.executable, "-c", "import sys, mag18_store.chain; sys.exit('redis' in sys.modules)"], check=True
    )
