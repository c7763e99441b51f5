"""What was known about each lead and account at a moment, and what happened next."""
