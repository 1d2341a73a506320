async def test_commands(store):
    await store.ping()
    assert await store.redis.hset("side:a", mapping={"a": 1}) == 1
    assert await store.redis.hgetall("side:a") == {b"a": b"1"}
    assert await store.redis.set("side:b", 1, nx=True) is True
    assert await store.transact([("INCR", "side:b"), ("GET", "side:b")]) == [2, b"2"]
    assert await store.transact([("DEL", "side:a")], only_if=("side:a", "a", b"2")) is None
    assert await store.warnings() == []
    assert await store.scan("side:*") == {"side:a", "side:b"}
