"""Checks that other players win easy deals more often than hard ones, and that levels hold up."""

import json

import numpy as np

from golfsolve import grade
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.game.ranks import deals_of
from golfsolve.hidden.quick import scores_of_deals
from golfsolve.notation.games import find_variant
from measure import Report, golfsolve

GRADES = ("easy", "medium", "hard")
ATTEMPTS, FRESH_TRIES = 50, 2000
SEEDS = range(2800, 14_800)  # the grades were tuned below these


def judge(report: Report, name: str, shares: list[np.ndarray]) -> list[float]:
    """Check that the win rate falls by over two standard errors from each grade to the next."""
    means = [100 * float(each.mean()) for each in shares]
    errors = [100 * float(each.std()) / len(each) ** 0.5 for each in shares]
    print(f"{name}: wins " + " / ".join(f"{mean:.2f}%" for mean in means))
    for n in 0, 1:
        least = max(2 * float(np.hypot(errors[n], errors[n + 1])), 1e-9)
        report.figure(
            f"  {GRADES[n]} less {GRADES[n + 1]}", means[n] - means[n + 1], "%", least=least
        )
    return means


def check_grades(report: Report, game: str) -> None:
    """Let a player that took no part in the grading play the deals of each grade."""
    variant, graded = find_variant(game), grade(SEEDS, game, jobs=1)
    seeds = [graded["seed"][graded["grade"] == each] for each in GRADES]
    print(f"{game}: deals " + " / ".join(f"{len(each):,}" for each in seeds))
    deals = [deals_of(Seeds(SHUFFLES["politaire"]).lot(e).decks(variant), variant) for e in seeds]
    wins = [(scores_of_deals(e, variant, "greedy", ATTEMPTS) <= 0).mean(axis=1) for e in deals]
    easy, _, hard = judge(report, f"{game}, greedy", wins)
    if game == "tripeaks":
        report.figure("  easy less hard", easy - hard, "%", least=60)


def measure_afresh(report: Report, game: str, tries: int, count: int = 400) -> None:
    """Choose levels that are won in 40% to 60% of some tries, and play each 2,000 more times."""
    job = ("grade", "-v", game, "--start", SEEDS.start, "--win-share", "40..60", "--tries", tries)
    lines = golfsolve(*job, "--count", count, "--json").output.splitlines()
    levels = [json.loads(line) for line in lines if line.startswith("{")]
    seeds, stated = (np.array([each[field] for each in levels]) for field in ("seed", "win_share"))
    variant = find_variant(game)
    deals = deals_of(Seeds(SHUFFLES["politaire"]).lot(seeds).decks(variant), variant)
    won = scores_of_deals(deals, variant, "ordinary", tries + FRESH_TRIES) <= 0
    assert np.allclose(won[:, :tries].mean(axis=1), stated)  # so the later tries are new ones
    fresh = won[:, tries:].mean(axis=1)
    gaps = 100 * abs(fresh - stated)
    print(f"{game}, {count} levels at 40..60 by {tries:,} tries, against {FRESH_TRIES:,} new ones")
    # Two shares near a half differ by about 0.8 of the gap's standard error. Allow a tenth more.
    expected = 0.8 * 50 * (1 / tries + 1 / FRESH_TRIES) ** 0.5
    report.figure("  mean gap", gaps.mean(), "points", most=round(1.1 * expected, 1))
    report.figure("  gap that 95% are within", np.percentile(gaps, 95), "points")
    report.figure("  still at 40..60", 100 * np.mean((fresh >= 0.4) & (fresh <= 0.6)), "%")
    report.figure("  mean share, new less stated", 100 * (fresh - stated).mean(), "points")


def time_levels(report: Report, game: str) -> None:
    """Time levels with their lines, once the game's scale is in the cache."""
    job = ("grade", "-v", game, "--only", ",".join(GRADES), "--json", "--count")
    golfsolve(*job, 1)  # compiles the kernels, and makes the scale
    cost = golfsolve(*job, 1000).cpu
    report.figure(f"1,000 levels of {game} with lines, from start-up", cost, "s")
    few = ("-v", game, "--count", 10)
    ratios = [golfsolve("grade", *few).cpu / golfsolve("batch", *few).cpu for _ in range(5)]
    # Solving ten deals is nearly all start-up.
    report.figure("  grading ten deals against solving them", np.median(ratios), "times", most=1.5)


if __name__ == "__main__":
    report = Report()
    for game in "tripeaks", "B":
        time_levels(report, game)
    for game, tries in ("tripeaks", 200), ("tripeaks", 1000), ("C", 200):
        measure_afresh(report, game, tries)
    for game in "A", "B", "C", "tripeaks":
        check_grades(report, game)
    report.finish()
