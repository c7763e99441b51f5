"""From the staging tables of many files to the native tables."""
