"""The tournament: try every entrant, choose a champion, report on it and fit it for scoring."""

from typing import cast

from lead_assets.features.training_set import TrainingSet
from lead_assets.models.calibration import ScoreScale
from lead_assets.models.choice import choose_champion
from lead_assets.models.cold_start import cold_start, what_is_lacking
from lead_assets.models.entrants import BLEND, BLEND_WEIGHTS, SCORECARD, entrants
from lead_assets.models.entrants.scorecard import Scorecard
from lead_assets.models.leaderboard import measure_standings
from lead_assets.models.outcomes import Outcomes
from lead_assets.models.result import POINTS_TABLE, Part, Tournament
from lead_assets.models.splits import design_splits, recent_rows
from lead_assets.models.trials import Trials
from lead_assets.parallel import one_thread_each
from lead_assets.settings.models import ModelSettings

NOT_USEFUL = (
    "No model is useful: on held-out rows the champion ranks no better than chance would."
    " Do not act on these scores."
)


def run_tournament(training: TrainingSet, settings: ModelSettings) -> Tournament:
    thorough = settings.effort == "thorough"
    names = entrants(thorough, settings.model)
    lack = what_is_lacking(training)
    design = None if lack else design_splits(training)
    if design is None:
        return cold_start(training, names, settings.model, lack or "A model needs more accounts.")
    with one_thread_each():
        trials = Trials(training, design, thorough)
        trials.run(names)
        while BLEND_WEIGHTS.keys() - trials.withdrawn.keys():
            if tournament := _crown(training, trials, settings.model):
                return tournament
    reasons = dict.fromkeys(trials.withdrawn[name][1] for name in BLEND_WEIGHTS)
    return cold_start(training, names, settings.model, " ".join(["No model fitted.", *reasons]))


def lend_to_accounts(of_leads: Tournament) -> Tournament:
    """An account of one person has that person's features, so the leads' champion fits it."""
    note = "Nearly every account is a single lead, so the leads' champion scores the accounts too."
    plan = of_leads.plan.model_copy(update={"grain": "account"})
    return of_leads.model_copy(update={"plan": plan, "notes": [note, *of_leads.notes]})


def _crown(training: TrainingSet, trials: Trials, pinned: str | None) -> Tournament | None:
    """None if an entrant withdrew at its final fit, so that the choice must be made again."""
    design = trials.design
    blend, blend_outputs = trials.try_blend()
    held_out = {BLEND: blend_outputs} | trials.held_out
    if pinned in held_out:
        champion, why = pinned, "org.yaml pins it."
    else:
        outputs = {name: tried.choosing for name, tried in held_out.items()}
        champion, why = choose_champion(outputs, trials.choosing)

    members = blend if champion == BLEND else {champion: 1.0}
    splits = [*design.folds] or [design.whole]
    if champion == SCORECARD and design.folds:  # New rows get the points that are printed.
        splits = [*splits, design.whole]
    # A blend lists its slowest member last. Started first, it leaves no core waiting at the end.
    jobs = {(name, split): None for name in reversed(members) for split in splits}
    if SCORECARD in held_out:
        jobs[SCORECARD, design.whole] = None
    trials.fit(list(jobs))
    if trials.withdrawn.keys() & held_out.keys():
        return None

    ensemble = trials.ensemble(members, splits)
    recent = Outcomes(recent_rows(training))
    output = ensemble.predict(recent.rows.with_columns(taught=True))
    tried = held_out[champion]
    calibration = tried.calibration.sloped(tried.reporting, trials.reporting)

    standings = measure_standings(held_out, trials.withdrawn, trials.reporting, champion, why)
    notes = [*training.notes, *design.warnings]
    if pinned in trials.withdrawn:
        notes.append(f"`model: {pinned}` was not used. {trials.withdrawn[pinned][1]}")
    if not standings.useful:
        notes.append(NOT_USEFUL)
    points_table = POINTS_TABLE.empty()
    if SCORECARD in held_out:
        points_table = cast(Scorecard, trials.model(SCORECARD, design.whole)).points_table()
    return Tournament(
        champion=champion,
        cold_start=False,
        plan=training.plan,
        horizon_days=training.horizon_days,
        as_of=training.as_of,
        validation=design.description,
        notes=notes,
        parts=[
            Part(entrant=entrant, state=model.model_dump_json(), weight=weight, fold=fold)
            for entrant, model, weight, fold in ensemble.members
        ],
        calibration=calibration.levelled(output, recent),
        scale=ScoreScale.of_percentiles(output, recent.true_weight),
        points_table=points_table,
        **vars(standings),
    )
