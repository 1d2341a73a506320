"""The HTTP gateway and the table in the browser."""
