"""Plays 11,520 games, and fits to them the weights that give each of an anchor's moves its worth.

Run from the repository's root: python -m scripts.ship_luck_weights FOLDER
The folder keeps the games, so that a second run only fits.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from gambit_pipeline.game.dice import Dice
from gambit_pipeline.players.anchors import luck
from gambit_pipeline.players.anchors.worth import features, worth
from stand_ins.luck_games import NATURES, pair

SEED, POSITIONS = 1, 240
HIDDEN, BATCH, RATE, DECAY = 64, 1024, 5e-3, 0.3
# The λ of TD(λ) in the targets made after each epoch: the weight of the rest of the game against
# the next turn's worth. It falls as the worths improve. The first epoch has the bare results.
LAMBDAS = np.interp(range(16), (0, 8), (1, 0.3))
# This many random moves estimate the mean worth of all moves, at far less cost.
SAMPLED = 3


def games_at(folder, number):
    """Even matches from one position. Two positions cover the anchors from 100 to 1600 Elo."""
    return [
        (1 - game.score, game.rolls[0].share, np.array(list(map(rows_of, game.rolls)), "f4"))
        for nature, elo in product(NATURES, range(100 + 100 * (number % 2), 1700, 200))
        for game in pair(folder, nature, elo, SEED, number)
        if game.rolls
    ]


def rows_of(roll):
    at_random = [Dice(roll.fen).at(each).choice(list(roll.scores)) for each in range(SAMPLED)]
    return features(roll, [roll.played, roll.engine_move, *at_random])


def targets_in(score, share, rows, layers, lambda_):
    """The TD(λ) target of each move rolled, with later luck taken out."""
    targets = []
    for played, engines, *others in worth(rows, layers).tolist()[::-1]:
        targets.append(score)
        expected = share * engines + (1 - share) * sum(others) / SAMPLED
        score = expected + lambda_ * (score - played)
    return targets[::-1]


def layers_of(weights):
    return weights[: -HIDDEN - 1].reshape(-1, HIDDEN), weights[-HIDDEN - 1 :]


def gradient(weights, rows, targets):
    """Of the mean squared error."""
    first, last = layers_of(weights)
    hidden = np.maximum(rows @ first[:-1] + first[-1], 0)
    out = np.tanh(hidden @ last[:-1] + last[-1])
    at_out = ((1 + out) / 2 - targets) * (1 - out**2) / len(rows)
    at_hidden = np.outer(at_out, last[:-1]) * (hidden > 0)
    return np.hstack([*rows.T @ at_hidden, at_hidden.sum(axis=0), at_out @ hidden, at_out.sum()])


def fitted(games):
    """By AdamW, at a rate that rises for 100 steps and then falls to 0."""
    rolled = np.concatenate([rows[:, 0] for *_, rows in games]).astype(float)
    mean, spread = rolled.mean(axis=0), rolled.std(axis=0) + 0.1
    rolled, rng = (rolled - mean) / spread, np.random.default_rng(0)
    weights = rng.normal(0, 0.09, (len(mean) + 2) * HIDDEN + 1)
    batches = len(rolled) // BATCH
    steps = len(LAMBDAS) * batches
    rates = iter(np.interp(range(steps), (0, 100, steps), (0, RATE, 0)))
    targets, momentum, squares = [score for score, _, rows in games for _ in rows], 0, 0
    for lambda_ in LAMBDAS:
        targets = np.array(targets)
        for batch in np.array_split(rng.permutation(len(rolled)), batches):
            slope = gradient(weights, rolled[batch], targets[batch])
            momentum, squares = 0.9 * momentum + 0.1 * slope, 0.99 * squares + 0.01 * slope**2
            weights -= next(rates) * (momentum / (np.sqrt(squares) + 1e-8) + DECAY * weights)
        first, last = layers_of(weights)
        scaled = first[:-1] / spread[:, None]
        layers = np.vstack([scaled, first[-1] - mean @ scaled]), last
        targets = [each for game in games for each in targets_in(*game, layers, lambda_)]
    return layers


def main(folder):
    with ProcessPoolExecutor() as pool:
        played = pool.map(partial(games_at, folder), range(POSITIONS))
        games = [game for some in played for game in some]
    text = json.dumps([layer.round(4).tolist() for layer in fitted(games)])
    (Path(luck.__file__).parent / luck.WEIGHTS).write_text(text.replace("], ", "],\n") + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
