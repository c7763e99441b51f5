"""`python -m lead_assets.defs.cluster` prints the cluster's `dagster.yaml`."""

from importlib.resources import files

import yaml


def instance_settings() -> str:
    """One machine's settings, with each section that `overrides.yaml` names replaced."""
    folder = files("lead_assets.defs")
    single, cluster = (
        yaml.safe_load((folder / name).read_bytes())
        for name in ("dagster.yaml", "cluster/overrides.yaml")
    )
    return yaml.safe_dump(single | cluster, sort_keys=False)


if __name__ == "__main__":
    print(instance_settings(), end="")
