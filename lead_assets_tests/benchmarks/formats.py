"""The AUC of one simulated org in each CRM's format, beside its native form with the same facts.

python -m lead_assets_tests.benchmarks.formats [LEADS [SYSTEM ...]]

The org is exported at the end of a month, and judged on who converted in the following 90 days.
"""

import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.metrics import roc_auc_score

from lead_assets.demo import LAST_MONTH, simulate
from lead_assets_tests.crm.crm_formats import FORMATS, in_native_form, write_as

MONTH = LAST_MONTH.plus(-3)
HORIZON = timedelta(days=90)


def scores(home, org):
    """Each scored lead's number and probability."""
    (home / "drops" / org / "org.yaml").write_text(f"horizon_days: {HORIZON.days}\n")
    command = [Path(sys.executable).with_name("lead-assets"), "run", "--org", org]
    environment = os.environ | {"LEAD_ASSETS_HOME": str(home)}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    listed = pl.read_csv(home / "exports" / org / str(MONTH) / "leads.csv", infer_schema=False)
    return listed.filter(status="scored").select(
        number=pl.col("lead_id").str.extract(r"(\d{1,7})[A-Z]{0,3}$").cast(pl.Int64),
        **{org: pl.col("probability").cast(pl.Float64)},
    )


def main(leads=12_000, *systems):
    whole = simulate(leads=int(leads))
    truth = whole.leads.select(
        number=pl.col("lead_id").str.slice(1).cast(pl.Int64),
        converts=(pl.col("converted_at") < MONTH.cutoff + HORIZON).fill_null(False),
    )
    org = whole.through(MONTH)
    for system in systems or FORMATS:
        with TemporaryDirectory() as tmp:
            home = Path(tmp)
            in_native_form(system, org).write(home / "drops" / "native")
            write_as(system, org, home / "drops" / system)
            both = scores(home, "native").join(scores(home, system), on="number")
        both = both.join(truth, on="number")
        native, other = (roc_auc_score(both["converts"], both[name]) for name in ("native", system))
        print(
            f"{system}: {other:.3f}, native {native:.3f}, difference {other - native:+.3f} "
            f"({both['converts'].sum()} of {both.height} converted)",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
