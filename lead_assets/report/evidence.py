"""Charts of how the champion did on held-out rows, and of how long conversions take."""

import polars as pl

from lead_assets.features.horizon import Horizon
from lead_assets.models.result import Tournament
from lead_assets.report import wording
from lead_assets.report.charts import GREY, WARM, Axis, Chart, as_percent

# More steps than this are finer than the chart's pixels.
_CURVE_POINTS = 150


def held_out_charts(tournament: Tournament) -> dict[str, str]:
    """Empty for a champion that has not been tested."""
    if tournament.champion not in tournament.cutoffs["entrant"]:
        return {}
    return {"gains": _gains_chart(tournament), "calibration": _calibration_chart(tournament)}


def _gains_chart(tournament: Tournament) -> str:
    """The champion against a random order, and against the company's own score if it has one."""

    def curve(entrant: str, column: str = "recall") -> list[tuple[float, float]]:
        points = tournament.cutoffs.filter(entrant=entrant).select("share_contacted", column)
        return [(0, 0), *points.with_columns(pl.all().clip(0, 1)).rows()]

    champion = tournament.champion
    chart = Chart(
        Axis(f"Share of {tournament.plan.grain}s contacted, best first", 0, 1, as_percent),
        Axis("Share of conversions reached", 0, 1, as_percent),
    )
    chart.band(curve(champion, "recall_low"), curve(champion, "recall_high"))
    chart.line(curve(champion), "By these scores")
    for rival in tournament.leaderboard.filter(status="comparison")["entrant"]:
        chart.line(curve(rival), f"By your {wording.name(rival)}", WARM)
    chart.line([(0, 0), (1, 1)], "At random", GREY, dashed=True)
    return chart.svg("Cumulative gains")


def _calibration_chart(tournament: Tournament) -> str:
    points = tournament.calibration_curve.select("predicted", "actual").rows()
    top = max(map(max, points))
    chart = Chart(
        Axis("Chance given", 0, top, as_percent),
        Axis("Share that converted", 0, top, as_percent),
    )
    chart.line([(0, 0), (top, top)], "Exactly right", GREY, dashed=True)
    chart.dots(points, f"A tenth of the {tournament.plan.grain}s")
    return chart.svg("Calibration")


def conversion_time_chart(horizon: Horizon) -> str | None:
    curve = horizon.curve.select("day", "converted_share")
    if not horizon.days or not curve["converted_share"].sum():
        return None
    points = [*curve.gather_every(curve.height // _CURVE_POINTS + 1).rows(), curve.row(-1)]
    steps = [(0, 0.0)]
    for day, share in points:
        steps += [(day, steps[-1][1]), (day, share)]
    last_day, top = steps[-1]
    chart = Chart(
        Axis("Days since the lead was created", 0, max(last_day, horizon.days)),
        Axis("Share converted", 0, top, as_percent),
    )
    chart.line(steps, "Converted by then")
    chart.line([(horizon.days, 0), (horizon.days, top)], "The horizon", GREY, dashed=True)
    return chart.svg("Kaplan-Meier curve of conversion")
