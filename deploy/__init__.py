"""How to run the backend in production, and that shape on one machine."""
