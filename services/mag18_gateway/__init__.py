"""The API over HTTP: as JSON and as gRPC-Web, by the Connect protocol, with the table in the browser at `/`.

The gateway is only a gRPC client. `forwarding` passes on every RPC that the protos declare, `wire` has the JSON
and the errors, `site` puts them beside the files in `web/`, and `main` serves it all.
"""
