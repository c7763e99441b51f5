"""The demo org's settings. `SimulatedOrg.write` leaves them out, so benchmarks run on defaults."""

from lead_assets.demo.org import LAST_MONTH

ORG_YAML = f"""\
# This org is simulated. Every setting is optional.
capacity:
  call: 100
  sms: 10%

# Nobody in the simulation acts on advice, so there is no real difference to find.
experiments:
  - name: next-actions
    treatment: next_action
    metric: conversion
    start: {LAST_MONTH.plus(-1)}-01
    days: 180
    control_share: 0.2
"""
