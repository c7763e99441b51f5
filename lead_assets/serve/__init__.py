"""The scoring form and JSON API. It reads what runs have published, and writes nothing."""
