"""Checks that other players win easy deals more often than hard ones, and times making levels."""

import numpy as np

from golfsolve import grade, solve_seeds
from golfsolve.dealing.shuffles import SHUFFLES
from golfsolve.dealing.sources import Seeds
from golfsolve.game.ranks import deals_of
from golfsolve.hidden.quick import scores_of_deals
from golfsolve.notation.games import find_variant
from measure import Report, golfsolve

GRADES = ("easy", "medium", "hard")
ATTEMPTS = 50
SEEDS, EXPERT_SEEDS = range(2800, 14_800), range(2800, 6000)  # the grades were tuned below these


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
    variant, graded = find_variant(game), grade(SEEDS, game)
    if game in ("A", "B"):
        # Greedy wins next to none of the harder two thirds. In these games the expert makes
        # no use of the ordinary player, so it is an independent judge.
        won = solve_seeds(EXPERT_SEEDS, game, player="expert")["won"]
        judge(report, f"{game}, expert", [won[graded["grade"][: len(won)] == e] for e in GRADES])
        return
    seeds = [graded["seed"][graded["grade"] == each] for each in GRADES]
    deals = [deals_of(Seeds(SHUFFLES["politaire"]).lot(e).decks(variant), variant) for e in seeds]
    wins = [(scores_of_deals(e, variant, "greedy", ATTEMPTS) <= 0).mean(axis=1) for e in deals]
    easy, _, hard = judge(report, f"{game}, greedy", wins)
    if game == "tripeaks":
        report.figure("  easy less hard", easy - hard, "%", least=60)


if __name__ == "__main__":
    report = Report()
    for game in "tripeaks", "B":
        job = ("grade", "-v", game, "--only", ",".join(GRADES), "--json", "--count")
        golfsolve(*job, 1)  # compiles the kernels
        scale, cost = golfsolve(*job, 1).cpu, golfsolve(*job, 1000).cpu
        report.figure(f"1,000 levels of {game} with lines, from start-up", cost, "s")
        # The scale takes 1,000 winnable deals too, but finds no lines for them.
        report.figure("  against setting the scale alone", cost / scale, "times", most=6)
    for game in "A", "B", "C", "tripeaks":
        check_grades(report, game)
    report.finish()
