"""Simulated orgs, generated from a seed."""

from lead_assets.demo.org import LAST_MONTH, SimulatedOrg, simulate, simulate_cold_start
from lead_assets.demo.org_yaml import ORG_YAML

__all__ = ["LAST_MONTH", "ORG_YAML", "SimulatedOrg", "simulate", "simulate_cold_start"]
