"""The games played as the rule book has them: every draw, no cuts, nothing from the package."""

from functools import cache

RANKS = "A23456789TJQK"
# TriPeaks, with places counted from 1.
COVERS = {1: (4, 5), 2: (6, 7), 3: (8, 9), 4: (10, 11), 5: (11, 12), 6: (13, 14), 7: (14, 15)}
COVERS |= {8: (16, 17), 9: (17, 18)} | {n: (n + 9, n + 10) for n in range(10, 19)}
RULES = {"A": "A", "B": "B", "double-golf": "B", "panther-creek": "B"}  # all others wrap


def fits(game, waste, card):
    if waste is None:
        return game == "all-in-a-row"
    rule, pair = RULES.get(game, "C"), waste[0] + card[0]
    if rule == "A" and waste[0] == "K":
        return False
    order = RANKS + "A" * (rule == "C")
    return pair in order or pair[::-1] in order


def plays(game, columns, waste):
    """Each legal play as its column from 1, its card, and the columns left."""
    for place, column in enumerate(columns, 1):
        covered = game == "tripeaks" and any(columns[c - 1] for c in COVERS.get(place, ()))
        if column and not covered and fits(game, waste, column[-1]):
            yield place, column[-1], (*columns[: place - 1], column[:-1], *columns[place:])


def score(columns, stock):
    return sum(map(len, columns)) or -len(stock)


def best_score(position):
    game = position.variant.name

    @cache
    def best(columns, waste, stock):
        scores = [score(columns, stock)]
        scores += [best(left, card[0], stock) for _, card, left in plays(game, columns, waste)]
        if stock:
            scores.append(best(columns, stock[0][0], stock[1:]))
        return min(scores)

    return best(position.columns, position.waste, position.stock)


def replay(position, moves):
    """The cards removed and the score, after checking that the line is legal and wastes no draw."""
    game, columns = position.variant.name, position.columns
    waste, stock, removed = position.waste, position.stock, 0
    for move in moves:
        if move.source == "stock":
            assert move.card == stock[0]
            waste, stock = stock[0], stock[1:]
        else:
            legal = {(place, card): left for place, card, left in plays(game, columns, waste)}
            columns, waste, removed = legal[move.source, move.card], move.card, removed + 1
    assert not moves or moves[-1].source != "stock"
    return removed, score(columns, stock)


def move_values(position, goal):
    """With the stock face down: each legal move's chance to win or expected score, by source."""
    game, choose = position.variant.name, max if goal == "win" else min

    def options(columns, waste, stock):
        values = {
            place: value(left, card[0], stock) for place, card, left in plays(game, columns, waste)
        }
        if stock and any(columns):
            turned = [
                value(columns, card, stock[:i] + stock[i + 1 :]) for i, card in enumerate(stock)
            ]
            values["stock"] = sum(turned) / len(stock)
        return values

    @cache
    def value(columns, waste, stock):
        at_end = float(not any(columns)) if goal == "win" else score(columns, stock)
        return choose(options(columns, waste, stock).values(), default=at_end)

    return options(position.columns, position.waste, tuple(sorted(c[0] for c in position.stock)))
