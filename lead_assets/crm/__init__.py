"""From the files in a drop to the native tables, and from scores to write-back files."""
