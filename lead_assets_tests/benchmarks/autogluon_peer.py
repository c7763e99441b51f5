"""AutoGluon on one table, for tournament.py. It runs in an environment of its own."""

import json
import sys
import tempfile
import time

import catboost  # noqa: F401  Imported before the clock starts, as on our side.
import lightgbm  # noqa: F401
import pandas as pd
import xgboost  # noqa: F401
from autogluon.tabular import TabularPredictor

rows = pd.read_csv(sys.argv[1]).drop(columns="lead_id")
held = rows.pop("holdout") == 1
with tempfile.TemporaryDirectory() as folder:
    started = time.perf_counter()
    predictor = TabularPredictor("converted", eval_metric="roc_auc", path=folder, verbosity=0)
    predictor.fit(rows[~held], hyperparameters={"GBM": {}, "CAT": {}, "XGB": {}}, time_limit=60)
    chances = predictor.predict_proba(rows[held])[1]
    seconds = time.perf_counter() - started
print(json.dumps({"chances": chances.tolist(), "seconds": seconds}))
