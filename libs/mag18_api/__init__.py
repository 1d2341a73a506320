"""The generated stubs, and the converter between them and the pure libraries."""
