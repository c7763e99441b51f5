"""From cells of text to times, numbers and flags."""
