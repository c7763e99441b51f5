"""What each command of `lead-assets` does. `cli.py` loads one only when it is called."""
