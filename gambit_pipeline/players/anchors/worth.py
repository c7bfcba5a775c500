"""What a move is worth to an anchor: its expected score afterwards, in an even match.

The features are rough, which cannot bias luck. A change to one needs new weights and a new
`LUCK_METHOD`.
"""

import math
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import chess
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MATE = 100_000
_SCALES = np.array([[100], [300], [1000], [3000]])
# By kind of piece. None is an empty square.
_VALUES = dict(zip((None, *chess.PIECE_TYPES), (0, 1, 3, 3, 5, 9, 0), strict=True))


class Roll(NamedTuple):
    """One of an anchor's turns."""

    fen: str
    plies_left: int
    share: float
    scores: dict[str, list[int]]
    """For every legal move in UCI, its centipawns at each depth."""
    engine_move: str
    played: str


def features(roll: Roll, moves: Sequence[str]) -> Floats:
    """A row for each move, which describes the position after it from the anchor's side."""
    board = chess.Board(roll.fen)
    shallow_score, score = np.transpose([roll.scores[move] for move in moves])
    every_score = np.array([deep for _, deep in roll.scores.values()])
    every_lead = np.tanh(every_score / _SCALES[1:3])
    columns = [
        *np.tanh(score / _SCALES),
        *np.tanh(shallow_score / _SCALES),  # Weak players miss what the deeper search sees.
        score == MATE - 1,
        score == 0,  # as after a stalemate
        score == 1 - MATE,
        score > MATE / 2,
        score < -MATE / 2,
        *np.transpose([_board_features(board, chess.Move.from_uci(move)) for move in moves]),
        # The rest are the same for every move of the turn.
        *every_lead.mean(axis=1),
        *every_lead.max(axis=1),
        MATE - 1 in every_score,
        np.exp(-roll.plies_left / 15),
        np.exp(-roll.plies_left / 60),
        roll.share,
        roll.share**4,
    ]
    return np.column_stack(np.broadcast_arrays(*columns)).astype(float)


def _board_features(board: chess.Board, move: chess.Move) -> list[float]:
    """What the engine's score leaves out, though it matters between players who often err."""
    sides = board.turn, not board.turn
    board.push(move)
    own, other = (_material(board, side) for side in sides)
    attacks = [_attacks(board, side) for side in sides]
    gains = [_VALUES[board.piece_type_at(reply.to_square)] for reply in board.legal_moves]
    row = [
        math.tanh((own - other) / 4),
        math.exp(-own / 8),
        math.exp(-other / 8),
        (own - other) / 20,
        (own + other) / 60,
        *_side_features(board, sides[0], attacks[0], attacks[1]),
        *_side_features(board, sides[1], attacks[1], attacks[0]),
        board.is_check(),
        math.log1p(len(gains)) / 2,
        sum(gains) / max(len(gains), 1) / 2,  # what a random reply captures, on average
        max(gains, default=0) / 5,
        board.halfmove_clock / 30,
    ]
    board.pop()
    return row


def _material(board: chess.Board, side: chess.Color) -> int:
    return sum(_VALUES[kind] * len(board.pieces(kind, side)) for kind in chess.PIECE_TYPES)


def _attacks(board: chess.Board, side: chess.Color) -> list[chess.Bitboard]:
    """The squares that a side attacks: with pawns, with minor pieces, and with anything."""
    return [
        reduce(or_, map(board.attacks_mask, chess.scan_forward(kinds & board.occupied_co[side])), 0)
        for kinds in (board.pawns, board.knights | board.bishops, board.occupied)
    ]


def _side_features(
    board: chess.Board,
    side: chess.Color,
    attacks: list[chess.Bitboard],
    enemy_attacks: list[chess.Bitboard],
) -> list[float]:
    men, (by_pawns, by_minors, attacked) = board.occupied_co[side], enemy_attacks
    queens, rooks, pawns = board.queens & men, board.rooks & men, board.pawns & men
    minors, hanging = (board.knights | board.bishops) & men, attacked & ~attacks[-1]
    king = chess.lsb(board.kings & men)
    around_king = chess.BB_KING_ATTACKS[king]
    enemy_pieces = chess.scan_forward(board.occupied & ~men & ~board.pawns)

    def advance(square: chess.Square) -> int:
        return chess.square_rank(square if side == chess.WHITE else chess.square_mirror(square))

    def pressure(square: chess.Square) -> float:
        return _VALUES[board.piece_type_at(square)] / chess.square_distance(square, king)

    return [
        queens.bit_count(),
        rooks.bit_count() / 2,
        minors.bit_count() / 2,
        pawns.bit_count() / 4,
        board.has_insufficient_material(side),
        attacks[-1].bit_count() / 20,
        sum(2.0 ** (advance(pawn) - 6) for pawn in chess.scan_forward(pawns)),
        # What it stands to lose.
        bool(queens & attacked),
        bool(rooks & (hanging | by_pawns | by_minors)),
        bool(minors & (hanging | by_pawns)),
        (pawns & hanging).bit_count() / 2,
        # How easily its king is mated.
        advance(king) / 4,
        around_king.bit_count() / 4,
        (around_king & attacked).bit_count() / 3,
        (around_king & ~attacked & ~men).bit_count() / 4,
        sum(map(pressure, enemy_pieces)) / 5,
    ]


def worth(rows: Floats, layers: Sequence[Floats]) -> Floats:
    """By a network of one hidden layer. Each layer's biases are its last row."""
    first, last = layers
    hidden = np.maximum(rows @ first[:-1] + first[-1], 0)
    return np.asarray((1 + np.tanh(hidden @ last[:-1] + last[-1])) / 2)
