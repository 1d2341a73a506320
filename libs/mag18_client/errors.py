"""The one exception that the SDK raises."""

from collections.abc import Mapping
from typing import Self

import grpc
from google.rpc import error_details_pb2, status_pb2


class ApiError(Exception):
    """A call was refused, or failed. `str()` of it is a sentence for people.

    `code` is stable, such as "NOT_ENOUGH_CASH", and `facts` holds its particulars. Where no service gave
    a reason, as when the connection is lost, `code` is the name of the gRPC `status`.
    """

    def __init__(
        self,
        sentence: str,
        status: grpc.StatusCode,
        code: str = "",
        facts: Mapping[str, str] | None = None,
        retry_after_seconds: float | None = None,
    ) -> None:
        super().__init__(sentence)
        self.status = status
        self.code = code or status.name
        self.facts = dict(facts or {})
        self.retry_after_seconds = retry_after_seconds

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        """So that one raised in a pool of processes reaches whoever waits, and does not break the pool."""
        return type(self), (str(self), self.status, self.code, self.facts, self.retry_after_seconds)

    @classmethod
    def from_grpc(cls, error: grpc.aio.AioRpcError) -> Self:
        info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
        status = (error.trailing_metadata() or grpc.aio.Metadata()).get("grpc-status-details-bin")
        for detail in status_pb2.Status.FromString(status or b"").details:
            detail.Unpack(info)
            detail.Unpack(retry)
        wait = retry.retry_delay.ToTimedelta().total_seconds() if retry.HasField("retry_delay") else None
        return cls(error.details() or error.code().name, error.code(), info.reason, info.metadata, wait)
