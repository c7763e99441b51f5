"""How well the command line's probabilities foretell later conversions in real funnels.

Each case is a folder with `leads.parquet` and `activities.parquet` in the native format, and a
`case.json` with `horizon_days` and the `months` to score. A month is scored from only what had
happened before its cutoff.
"""

import json
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score

from lead_assets.months import Month
from lead_assets_tests.benchmarks.measure import measure

ENDINGS = pl.selectors.by_name("converted_at", "disqualified_at", require_all=False)


def judge(case, month, horizon_days):
    cutoff = month.cutoff
    leads = pl.read_parquet(case / "leads.parquet").filter(pl.col("created_at") < cutoff)
    known = leads.with_columns(pl.when(cutoff > ENDINGS).then(ENDINGS).name.keep())
    activities = pl.read_parquet(case / "activities.parquet")
    with tempfile.TemporaryDirectory() as home:
        drop = Path(home, "drops", "org")
        drop.mkdir(parents=True)
        known.write_parquet(drop / "leads.parquet")
        activities.filter(pl.col("occurred_at") < cutoff).write_parquet(drop / "activities.parquet")
        (drop / "org.yaml").write_text(f"horizon_days: {horizon_days}")
        cost = measure("lead-assets", "run", "--org", "org", "--month", month, home=home)
        scores = pl.read_csv(Path(home, "exports/org", str(month), "leads.csv"), infer_schema=False)

    was_open = known.select(pl.all_horizontal(ENDINGS.is_null())).to_series()
    rows = leads.filter(was_open).join(scores["lead_id", "probability"], "lead_id", "left")
    converted = (rows["converted_at"] < cutoff + timedelta(days=horizon_days)).fill_null(False)
    chance = rows["probability"].cast(float).fill_null(0)
    return {
        "case": case.name,
        "auc": roc_auc_score(converted, chance),
        "average_precision": average_precision_score(converted, chance),
        "predicted/actual": chance.sum() / converted.sum(),
        "seconds": cost.seconds,
    }


def main(folder):
    figures = []
    for case in sorted(Path(folder).iterdir()):
        spec = json.loads((case / "case.json").read_bytes())
        figures += [judge(case, Month.parse(each), spec["horizon_days"]) for each in spec["months"]]
    cases = pl.DataFrame(figures).group_by("case", maintain_order=True).mean()
    print(pl.concat([cases, cases.mean().with_columns(case=pl.lit("mean"))]))


if __name__ == "__main__":
    main(sys.argv[1])
