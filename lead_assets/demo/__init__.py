"""Simulated orgs, generated from a seed."""
