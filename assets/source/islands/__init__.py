"""The demo's level: a chain of islands that leads to a lighthouse."""
