"""Real `arena` games between anchors and stand-in players of three natures, with every roll."""

import gzip
import json
import math
from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

import chess
import numpy as np

from gambit_pipeline.game.dice import Dice
from gambit_pipeline.game.records import Reading, Verdict
from gambit_pipeline.game.referee import Referee
from gambit_pipeline.players.anchors.calibration import Calibration
from gambit_pipeline.players.anchors.calibrations import shipped_entries
from gambit_pipeline.players.anchors.luck import rolls_in
from gambit_pipeline.players.anchors.mover import AnchorMover
from gambit_pipeline.players.anchors.worth import Roll
from gambit_pipeline.players.engines.engine import EngineSetup
from gambit_pipeline.players.engines.locate import find_stockfish
from gambit_pipeline.players.engines.pool import process_pool
from gambit_pipeline.positions.generate import generate
from gambit_pipeline.runs.protocols import load_protocol
from stand_ins.loopback import board_of

# The temperature in centipawns at which `softmax` plays at about each Elo.
_TEMPERATURES = {0: 3000, 400: 340, 900: 95, 1400: 22, 1800: 2}
_FAILED_TURNS = 0.02


@cache
def anchor(elo):
    effort = Calibration.from_entry(shipped_entries()[0]).effort(elo)
    return AnchorMover(EngineSetup(find_stockfish(None)), effort)


def mix(board, dice, elo):
    """The engine's move or a random one."""
    return anchor(elo).choose(board, dice)


def softmax(board, dice, elo):
    """Any move, and the more often the better the engine scores it at one ply."""
    with process_pool().lease(anchor(elo).setup) as engine:
        lines = engine.best_lines(board.copy(stack=False), 100_000, 256, depth=1)
    scores = [line.score.relative.score(mate_score=10_000) for line in lines]
    heat = math.exp(np.interp(elo, list(_TEMPERATURES), np.log(list(_TEMPERATURES.values()))))
    sums = list(accumulate(math.exp((score - scores[0]) / heat) for score in scores))
    return lines[bisect(sums, dice.fraction() * sums[-1])].move


def forfeiter(board, dice, elo):
    """A stronger mix, which at times finds no legal move. That loses the turn, or the game."""
    return None if dice.at("fails").fraction() < _FAILED_TURNS else mix(board, dice, elo + 100)


NATURES = {each.__name__: each for each in (mix, softmax, forfeiter)}


def model_of(nature, elo, seed):
    """The same player for a loopback server. It sees the FEN alone, so a retry fails again."""

    def respond(call):
        board = board_of("\n".join(text for _, text in call.texts))
        move = NATURES[nature](board, Dice(f"{seed}/{board.fen()}"), elo)
        return f"Move: {board.san(move)}" if move else "I see no move."

    return respond


@dataclass
class Played:
    score: float
    """The player's."""
    rolls: list[Roll]


def pair(folder, nature, elo, seed, number):
    """Against the anchor of the same Elo. The games are kept in the folder, and played once."""
    # The name also seeds the dice, so the shipped weights rest on it.
    path = Path(folder) / f"{nature}-{elo}-{elo}-{seed}-{number}.json.gz"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        games = [
            _play(nature, elo, colour, _start(seed, number), path.name) for colour in chess.COLORS
        ]
        path.with_suffix(".part").write_bytes(gzip.compress(json.dumps(games).encode(), 1))
        path.with_suffix(".part").replace(path)
    games = json.loads(gzip.decompress(path.read_bytes()))
    return [Played(score, [Roll(*r) for r in rolls]) for score, rolls in games]


@cache
def _start(seed, number):
    with process_pool().lease(anchor(0).setup) as engine:
        return generate(engine, seed, number).fen


def _play(nature, elo, colour, fen, name):
    opponent = anchor(elo)
    referee = Referee(load_protocol("arena@1"), fen, Dice(f"{name}/{colour}"))
    while referee.outcome is None:
        if referee.board.turn != colour:
            referee.play(opponent.choose(referee.board, referee.dice))
        elif move := NATURES[nature](referee.board, referee.dice, elo):
            referee.play(move)
        else:
            referee.apply(Reading(Verdict.UNPARSABLE))
    winner = referee.outcome.winner
    score = 0.5 if winner is None else float(winner == colour)
    return score, list(rolls_in(referee, not colour, opponent))
