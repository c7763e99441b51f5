"""The tournament: try every entrant, choose a champion, report on it and fit it for scoring."""

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from lead_assets.features.training_set import TrainingSet
from lead_assets.models.calibration import Calibration, ScoreScale
from lead_assets.models.cold_start import cold_start, what_is_lacking
from lead_assets.models.entrants import BLEND, BLEND_WEIGHTS, entrants, model_class
from lead_assets.models.parallel import side_by_side
from lead_assets.models.result import LEADERBOARD, Part, Tournament
from lead_assets.models.splits import design_splits
from lead_assets.models.trials import Trial, Trials
from lead_assets.settings.models import ModelSettings


def run_tournament(training: TrainingSet, settings: ModelSettings) -> Tournament:
    thorough = settings.effort == "thorough"
    names = entrants(thorough, settings.model)
    lack = what_is_lacking(training)
    design = None if lack else design_splits(training)
    if design is None:
        lack = lack or "A model needs outcomes from more accounts."
        return cold_start(training, names, settings.model, lack)
    from lead_assets.models.metrics import Judge, cutoff_table

    rows = training.rows
    label, weight = rows["label"].to_numpy(), rows["weight"].to_numpy()
    kinds = {name: model_class(name) for name in names}
    with threadpool_limits(1):
        trials = Trials(training, design, thorough)
        results = dict(zip(names, side_by_side(trials.run, names), strict=True))
        done = {name: trial for name, trial in results.items() if isinstance(trial, Trial)}
        blend = {name: share for name, share in BLEND_WEIGHTS.items() if name in done} or {
            "freshness": 1.0
        }
        outputs = {name: trial.output for name, trial in done.items()}
        outputs[BLEND] = np.average(
            [outputs[n] for n in blend], axis=0, weights=list(blend.values())
        )
        champion = settings.model if settings.model in outputs else BLEND
        members = blend if champion == BLEND else {champion: 1.0}
        jobs = [(name, split) for name in members for split in design.final]
        models = side_by_side(lambda job: trials.final_model(job[0], done[job[0]], job[1]), jobs)

    reported = np.any([split.test for split in design.reporting], axis=0)
    judge = Judge(rows.filter(reported))
    gains = {name: judge.gains(output[reported]) for name, output in outputs.items()}
    entries = [
        {"entrant": name, "champion": name == champion, "status": "ranked"} | judge.figures(g, None)
        for name, g in gains.items()
    ] + [
        {"entrant": name, "champion": False, "status": r.status, "reason": r.reason}
        for name, r in results.items()
        if not isinstance(r, Trial)
    ]
    output = np.average(
        [m.predict(rows) for m in models], axis=0, weights=[members[n] for n, _ in jobs]
    )
    calibration = Calibration(compress=champion != BLEND and kinds[champion].sums_points)
    calibration = calibration.sloped(outputs[champion][reported], judge.label, judge.weight)
    return Tournament(
        champion=champion,
        cold_start=False,
        useful=bool(np.quantile(gains[champion].auc(), 0.025) > 0.5),
        plan=training.plan,
        horizon_days=training.horizon_days,
        as_of=training.as_of,
        validation=design.description,
        notes=[*training.notes, *filter(None, [design.warning])],
        parts=[
            Part(entrant=name, state=model.model_dump_json(), weight=members[name], fold=split.fold)
            for (name, split), model in zip(jobs, models, strict=True)
        ],
        calibration=calibration.levelled(output[reported], label[reported], weight[reported]),
        scale=ScoreScale.of_percentiles(output[reported], weight[reported]),
        leaderboard=LEADERBOARD.conform(pl.DataFrame(entries)).sort(
            "auc", descending=True, nulls_last=True
        ),
        cutoffs=pl.concat(cutoff_table(name, g) for name, g in gains.items()),
        calibration_curve=judge.calibration_curve(
            calibration.probability(outputs[champion][reported])
        ),
    )
