"""Simulated orgs, generated from a seed."""

from lead_assets.demo.org import LAST_MONTH, SimulatedOrg, simulate, simulate_cold_start

__all__ = ["LAST_MONTH", "SimulatedOrg", "simulate", "simulate_cold_start"]
