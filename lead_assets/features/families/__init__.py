"""The feature families. Each yields its features' definitions together with their values."""
