"""The leak guard: keeps out of the features whatever was written because of the outcome."""
