"""A request in proto JSON. Its size and lists are checked before the work that they cause."""

import json
from difflib import get_close_matches
from functools import cache
from typing import Any, NoReturn

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from mag18.refusal import Kind, Refusal, Refused, refusal
from mag18_api.v1.events_pb2 import ValuedRoute
from mag18_api.v1.moves_pb2 import Route
from mag18_runtime.refusals import RequestTooLarge
from mag18_runtime.request_limits import MAX_BYTES_BESIDES_FILES, RequestReader, check_items

MAX_JSON_BESIDES_FILES = 4 * MAX_BYTES_BESIDES_FILES
"""Names, escapes and indentation make JSON longer than protobuf."""
MAX_VALUES = 20_000
MAX_QUOTE_CHARS = 64

_TIMES = {
    "google.protobuf.Duration": 'a number of seconds in quotes, such as "90s"',
    "google.protobuf.Timestamp": 'a time such as "2030-01-31T18:00:00Z"',
}
_SCALARS = {
    FieldDescriptor.TYPE_STRING: "a text in quotes",
    FieldDescriptor.TYPE_BYTES: "base64 in quotes",
    FieldDescriptor.TYPE_BOOL: "true or false",
    FieldDescriptor.TYPE_DOUBLE: "a number",
    FieldDescriptor.TYPE_INT32: "a whole number from -2147483648 to 2147483647",
}


@refusal(Kind.INVALID_ARGUMENT)
class MalformedJson(Refusal):
    """That is not a {expected} in JSON: {cause}"""

    expected: str
    cause: str


class JsonReader:
    """Reads one RPC's requests, and refuses a field that it does not know."""

    def __init__(self, request: Descriptor) -> None:
        self._type = GetMessageClass(request)
        self.max_bytes = MAX_JSON_BESIDES_FILES + RequestReader(request).file_bytes * 4 // 3

    def read(self, data: bytes) -> Message:
        if len(data) - len(data.translate(None, b",[{")) > MAX_VALUES:  # Base64 has none of these.
            raise Refused(RequestTooLarge(MAX_BYTES_BESIDES_FILES))
        try:
            fields = json.loads(data or b"{}", object_pairs_hook=self._object)
        except json.JSONDecodeError as error:
            self._refuse(f"it breaks off or goes wrong at line {error.lineno}, column {error.colno}.")
        except UnicodeDecodeError:
            self._refuse("it is not UTF-8.")
        except (RecursionError, ValueError):
            self._refuse("it nests too deeply, or has too long a number.")
        request = self._type()
        self._fill(request, fields, "")
        return request

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            self._refuse("an object names a field twice.")
        return fields

    def _fill(self, message: Message, fields: object, path: str) -> None:
        if not isinstance(fields, dict):
            self._refuse(f"`{path[:-1]}` must be an object." if path else "it must be an object.")
        message.SetInParent()
        known, seen = _fields_by_either_name(message.DESCRIPTOR), dict[object, str]()
        for name, value in sorted(fields.items(), key=_is_long_text):
            if (field := known.get(name)) is None:
                if message.DESCRIPTOR is Route.DESCRIPTOR and name in _fields_by_either_name(ValuedRoute.DESCRIPTOR):
                    continue  # A suggested route may be sent back as it came, as it may in protobuf.
                hint = "".join(
                    f" Did you mean `{near}`?" for near in get_close_matches(name[:MAX_QUOTE_CHARS], known, 1)
                )
                self._refuse(f"there is no field `{path}{name[:MAX_QUOTE_CHARS]}`.{hint}")
            if value is not None:
                if (rival := seen.setdefault(field.containing_oneof or field, name)) != name:
                    self._refuse(f"give `{path}{rival}` or `{path}{name}`, not both.")
                self._set(message, field, value, path + name)

    def _set(self, message: Message, field: FieldDescriptor, value: Any, path: str) -> None:
        if field.is_repeated:
            if not isinstance(value, list):
                self._refuse(f"`{path}` must be a list.")
            check_items(field, len(value))
        if field.message_type is None or field.message_type.full_name in _TIMES:
            try:
                json_format.ParseDict({field.name: value}, message)
            except Exception:  # The library lets several kinds escape.
                self._refuse(f"{'each item of ' if field.is_repeated else ''}`{path}` must be {_expected(field)}.")
        elif field.is_repeated:
            for index, item in enumerate(value):
                self._fill(getattr(message, field.name).add(), item, f"{path}[{index}].")
        else:
            self._fill(getattr(message, field.name), value, f"{path}.")

    def _refuse(self, cause: str) -> NoReturn:
        raise Refused(MalformedJson(self._type.DESCRIPTOR.name, cause)) from None


def _is_long_text(item: tuple[str, object]) -> bool:
    """A file is decoded last, once nothing else can refuse the request."""
    return isinstance(item[1], str) and len(item[1]) > MAX_BYTES_BESIDES_FILES


@cache
def _fields_by_either_name(message: Descriptor) -> dict[str, FieldDescriptor]:
    return {name: field for field in message.fields for name in (field.name, field.json_name)}


def _expected(field: FieldDescriptor) -> str:
    if field.enum_type:
        return f"one of {', '.join(value.name for value in field.enum_type.values[1:])}"
    if field.message_type:
        return _TIMES[field.message_type.full_name]
    return _SCALARS.get(field.type, "a whole number within its range")
