"""The choices that the choosing split makes. Each keeps its default until evidence moves it.

Simple models look best when taught on little. So evidence is discounted by `taught_share`, the
share of the final fit's conversions that the choosing split taught with.
"""

import numpy as np

from lead_assets.models.calibration import Calibration
from lead_assets.models.entrants import BLEND, BLEND_WEIGHTS
from lead_assets.models.metrics import Judge
from lead_assets.models.model import Model
from lead_assets.models.outcomes import Outcomes

# Other parameters must make the held-out outcomes this much likelier, as a logarithm, and cut the
# loss by this share. Smaller gains do not carry over to the final fit.
PARAMETER_HURDLE = 2.0
PARAMETER_HURDLE_SHARE = 0.01
# The blend's weights are held to their defaults as by a normal prior of this deviation.
BLEND_WEIGHT_DEVIATION = 0.3
# A challenger must beat the blend's AUC by the margin in this share of the resamples. The share
# is high because about ten challengers get a try.
CHALLENGE_MARGIN = 0.002
CHALLENGE_CONFIDENCE = 0.99
# With fewer converters, resampling understates how much is luck.
MIN_EVIDENCE_TO_CHALLENGE = 20


def best_candidate(models: list[Model], choosing: Outcomes, taught_share: float) -> int:
    """The place of the best of one entrant's models. The first is the default."""
    if len(models) == 1:
        return 0
    costs = []
    for model in models:
        output = model.predict(choosing.rows)
        probability = model.uncalibrated.sloped(output, choosing).probability(output)
        costs.append(choosing.surprise(probability))
    costs[0] -= max(PARAMETER_HURDLE, PARAMETER_HURDLE_SHARE * costs[0]) / taught_share
    return int(np.argmin(costs))


def blend_weights(
    outputs: dict[str, np.ndarray], choosing: Outcomes, taught_share: float
) -> dict[str, float]:
    """For those of the blend's members that have outputs."""
    from scipy.optimize import minimize

    members = [name for name in BLEND_WEIGHTS if name in outputs]
    default = np.array([BLEND_WEIGHTS[name] for name in members])
    default /= default.sum()
    log_odds = np.column_stack([outputs[name] for name in members])
    start = Calibration().sloped(log_odds @ default, choosing)
    centre = log_odds.mean(axis=0)

    def cost(values: np.ndarray) -> float:
        """Of the weights, and last a shift in level."""
        weights = values[:-1]
        output = (log_odds - centre) @ weights + centre @ default + values[-1]
        strayed = (
            np.sum((weights - default) ** 2) / (BLEND_WEIGHT_DEVIATION * taught_share) ** 2 / 2
        )
        return choosing.surprise(start.probability(output)) + strayed

    bounds = [(0.01, None)] * len(members) + [(None, None)]
    best = minimize(cost, [*default, 0], bounds=bounds, tol=1e-6).x[:-1]
    return dict(zip(members, (best / best.sum()).round(3).tolist(), strict=True))


def choose_champion(outputs: dict[str, np.ndarray], choosing: Outcomes) -> tuple[str, str]:
    """The champion, and why."""
    surest_gain = {}
    if choosing.evidence >= MIN_EVIDENCE_TO_CHALLENGE:
        judge = Judge(choosing)
        blend = judge.gains(outputs[BLEND])
        for name, output in outputs.items():
            gains = judge.gains(output)
            if gains.average_precision()[0] >= blend.average_precision()[0]:
                surest_gain[name] = np.quantile(gains.auc() - blend.auc(), 1 - CHALLENGE_CONFIDENCE)
    best = max(surest_gain, key=surest_gain.__getitem__, default=BLEND)
    if surest_gain.get(best, 0) > CHALLENGE_MARGIN:
        return best, f"It beat the blend in {CHALLENGE_CONFIDENCE:.0%} of resamples."
    return BLEND, "No entrant beat it beyond doubt."
