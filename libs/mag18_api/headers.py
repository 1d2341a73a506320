"""The headers that are particular to this API."""

# The server sends this when it accepts a two-way stream. In grpc.aio a write that meets a refusal replaces the
# refusal's status with INTERNAL (grpc/grpc#36066), so a client that waits for it before writing keeps the reason.
STREAM_ACCEPTED = ("mag18-stream", "accepted")
