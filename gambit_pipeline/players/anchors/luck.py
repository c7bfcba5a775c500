"""How many points an anchor's dice gave it in a game, beyond what they give on average.

A roll's luck is the worth of what was rolled less the mean worth of all that could have been. That
averages 0 however wrong the worths are, and whoever the opponent is (AIVAT, arXiv 1612.06915).
docs/luck.md gives the method.
"""

import json
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import chess
import numpy as np

from gambit_pipeline.game.referee import Referee
from gambit_pipeline.players.anchors.mover import AnchorMover
from gambit_pipeline.players.anchors.worth import MATE, Floats, Roll, features, worth
from gambit_pipeline.players.engines.pool import process_pool

# `verify` measures a recorded luck again, so other depths, features or weights need a new number.
LUCK_METHOD = 3
WEIGHTS = f"builtin/luck@{LUCK_METHOD}.json"
_DEPTHS = (1, 4)
_MOST_NODES = 1_000_000


def rolls_in(referee: Referee, colour: chess.Color, anchor: AnchorMover) -> Iterator[Roll]:
    board = referee.board.root()
    for ply, played in enumerate(referee.plies, start=1):
        if board.turn == colour:
            dice, left = referee.dice_at(ply), referee.protocol.max_plies - ply
            at_random = anchor.random_move(board, dice)
            engine_move = anchor.engine_move(board, dice) if at_random else played.move
            scores, moves = _scores(board, anchor), (engine_move.uci(), played.move.uci())
            yield Roll(board.fen(), left, anchor.effort.share, scores, *moves)
        board.push(played.move)


def _scores(board: chess.Board, anchor: AnchorMover) -> dict[str, list[int]]:
    scores = {uci: [0] * len(_DEPTHS) for uci in sorted(map(chess.Move.uci, board.legal_moves))}
    with process_pool().lease(anchor.setup) as engine:
        for place, depth in enumerate(_DEPTHS):
            for line in engine.best_lines(board.copy(stack=False), _MOST_NODES, len(scores), depth):
                scores[line.move.uci()][place] = line.score.relative.score(mate_score=MATE)
    return scores


def whites_luck(referee: Referee, colour: chess.Color, anchor: AnchorMover) -> float:
    """In a game where the anchor had this colour."""
    if anchor.effort.share == 1:
        return 0.0
    luck = sum(map(luck_of, rolls_in(referee, colour, anchor)))
    return round(luck if colour == chess.WHITE else -luck, 3) + 0.0


def luck_of(roll: Roll) -> float:
    """What one roll gave the anchor."""
    moves = list(roll.scores)
    worths = worth(features(roll, moves), _weights())
    played, engines = worths[moves.index(roll.played)], worths[moves.index(roll.engine_move)]
    return float(played - roll.share * engines - (1 - roll.share) * worths.mean())


@cache
def _weights() -> list[Floats]:
    """As scripts/ship_luck_weights.py wrote them."""
    text = (files("gambit_pipeline.players.anchors") / WEIGHTS).read_text("utf-8")
    return [np.array(layer) for layer in json.loads(text)]
