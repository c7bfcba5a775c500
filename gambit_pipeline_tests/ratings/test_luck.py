import math
from dataclasses import replace

import chess
import numpy as np
import pytest

from gambit_pipeline.base.progress import Observer
from gambit_pipeline.game.dice import Dice
from gambit_pipeline.game.referee import Referee
from gambit_pipeline.ladder.belief import Outcomes
from gambit_pipeline.ladder.drift import Night, drift_of
from gambit_pipeline.ladder.kind import KIND
from gambit_pipeline.ladder.standings import earlier_games
from gambit_pipeline.players.anchors.luck import whites_luck
from gambit_pipeline.players.anchors.worth import Roll, features
from gambit_pipeline.players.engines.engine import EngineSetup, describe
from gambit_pipeline.players.engines.uci import EngineInfo
from gambit_pipeline.players.models.types import Outage
from gambit_pipeline.ratings.fit import PairTally, fit
from gambit_pipeline.runs.protocols import load_protocol
from gambit_pipeline_tests.audit.records import chained, entries_of, first
from stand_ins import ladders
from stand_ins.loopback import Failure, legal_mover
from stand_ins.luck_games import anchor
from stand_ins.playing import capped, play, query, worked

MODEL = "openai:gpt-4o"
GAMES = {"games": 4, "protocol": capped(12), "retry_for_s": 0, "concurrency": 1}
BLACK_MATES_IN_ONE = "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2"


def test_a_roll_that_finds_a_mate_is_lucky_and_luck_averages_zero():
    mover, protocol, mated, lucks = anchor(900), load_protocol("arena"), [], []
    for seed in range(200):
        referee = Referee(protocol, BLACK_MATES_IN_ONE, Dice(str(seed)))
        referee.play(mover.choose(referee.board, referee.dice))
        mated.append(referee.board.is_checkmate())
        lucks.append(whites_luck(referee, chess.BLACK, mover))
    assert max(np.compress(mated, lucks)) < -0.05
    assert abs(np.mean(lucks)) < 2.5 * np.std(lucks) / math.sqrt(200)


def test_an_anchor_that_never_moves_at_random_has_no_luck_to_search_for(tmp_path):
    referee = Referee(load_protocol("arena"), BLACK_MATES_IN_ONE, Dice("1"))
    referee.play(chess.Move.from_uci("d8h4"))
    mover = replace(anchor(2000), setup=EngineSetup(tmp_path / "no-engine"))
    assert whites_luck(referee, chess.BLACK, mover) == 0


def test_a_move_is_described_alike_for_white_and_for_black():
    def described(board, move):
        uci = move.uci()
        return features(Roll(board.fen(), 50, 0.5, {uci: [30, -70]}, uci, uci), [uci])

    board, dice = chess.Board(), Dice("1")
    while not board.is_game_over():
        move = dice.at(board.ply()).legal_move(board)
        squares = map(chess.square_mirror, (move.from_square, move.to_square))
        mirrored = described(board.mirror(), chess.Move(*squares, move.promotion))
        assert described(board, move) == pytest.approx(mirrored)
        board.push(move)


def test_luck_is_measured_as_in_stored_games():
    """If these values move, LUCK_METHOD must too, or `verify` refuses stored games."""
    mover, referee = anchor(900), Referee(load_protocol("arena@1"), chess.STARTING_FEN, Dice("1"))
    if describe(mover.setup.path).name != "Stockfish 15.1":
        pytest.skip("the values are those of Stockfish 15.1")
    while referee.outcome is None:
        referee.play(mover.choose(referee.board, referee.dice))
    assert [whites_luck(referee, colour, mover) for colour in chess.COLORS] == [-0.121, -0.609]


@pytest.mark.parametrize("name", ["a", "z"])
def test_a_level_score_with_luck_of_a_twentieth_is_rated_as_45_percent(name):
    rating = fit([PairTally(name, "m", 1, 0, 50, luck=0.1)], {"m": 1000}).ratings[name]
    assert rating.elo == pytest.approx(1000 + 400 * math.log10(45 / 55), abs=0.2)


def test_luck_narrows_an_interval_only_if_it_explains_the_results():
    def width(luck):
        pairs = [(1, 1, 50, luck), (1, 0, 100, 0), (0, 0, 50, -luck)]
        rating = fit([PairTally("a", "m", *each) for each in pairs], {"m": 0}).ratings["a"]
        return rating.high - rating.low

    assert width(0.25) / width(0) == pytest.approx(0.75, abs=0.03)
    assert width(-0.25) / width(0) == pytest.approx(1.25, abs=0.03)


def test_a_corrected_score_below_zero_still_has_a_rating():
    rating = fit([PairTally("a", "m", 0.5, 0, 1, luck=0.9)], {"m": 0}).ratings["a"]
    assert -2_000 < rating.low < rating.elo < -191 < rating.high


def test_a_bad_night_is_no_drift_if_the_anchors_dice_explain_it():
    usual = [Night([Outcomes(900, 2, points, 10) for points in (0, 1, 1, 2)])] * 10

    def after(luck):
        return drift_of([*usual, Night([Outcomes(900, 2, p, 30, luck) for p in (0, 1)])])

    assert after(0).is_alarm
    assert abs(after(-0.5).standard_errors) < 0.5


def test_a_resumed_game_has_the_same_luck_and_engine_games_have_none(home, model_server, tmp_path):
    model_server(lambda call: Failure(503) if call.number == 9 else legal_mover(call))
    # Shorter games are nearly sure draws, whose lucks can round to the same value.
    games = GAMES | {"protocol": capped(40)}
    with pytest.raises(Outage):
        play(home, MODEL, "anchor:600", **games)
    unbroken = type(home).find(tmp_path / "unbroken")
    for each in (home, unbroken):
        play(each, MODEL, "anchor:600", **games)
    lucks = query(home, "SELECT luck FROM games ORDER BY game_id")
    assert lucks == query(unbroken, "SELECT luck FROM games ORDER BY game_id")
    assert len(set(lucks)) == 4
    play(home, "random", "anchor:600", **GAMES)
    assert query(home, "SELECT count(*), count(luck) FROM games") == [(8, 4)]


def test_the_ladder_and_the_tables_take_luck_out_and_plain_does_not(home, model_server, gambit):
    model_server()
    options = {"protocol": capped(8), "max_games": 2, "start": 600}
    ladder = worked(KIND, ladders.prepared(home, MODEL, **options))
    [(score, luck)] = query(
        home, "SELECT avg(score), avg(luck) FROM player_games WHERE player = ?", MODEL
    )
    assert score == 0.5
    assert abs(luck) > 0.001
    corrected, plain = (
        next(row for row in gambit("ratings", "--json", *flag).json if row["player"] == MODEL)
        for flag in ([], ["--plain"])
    )
    assert corrected["elo"] == pytest.approx(600 - 4 * luck * 400 / math.log(10), abs=0.01)
    assert plain["elo"] == corrected["elo_plain"] == 600
    assert plain["elo_low"] == corrected["elo_plain_low"]
    assert "Rated 600 " in plain["tiers"]["holds_rating"]["evidence"]
    [compared] = gambit("ratings", "--plain", "--compare", MODEL, "anchor:600", "--json").json
    assert compared["difference"] == 0
    [entrant] = ladder.entrants
    now = earlier_games(ladder, Observer())[entrant.tournament.id].standing()
    assert (now.rating.elo, now.rating.low) == (corrected["elo"], corrected["elo_low"])


def test_verify_measures_luck_again_or_takes_it_on_trust(home, model_server, gambit, monkeypatch):
    model_server()
    play(home, MODEL, "anchor:600", **GAMES)
    assert gambit("verify", "--json").json["checked"]["luck"] == 4
    [path] = home.journal.glob("tournaments/*.jsonl")
    entries = entries_of(path.read_bytes())
    first(entries, kind="game")["luck"] += 0.01
    path.write_bytes(chained(entries))
    assert "luck is" in gambit("verify").err
    del first(entries, kind="game")["luck_method"]
    path.write_bytes(chained(entries))
    assert "luck in 1 game is taken on trust" in gambit("verify").out
    other = EngineInfo("Stockfish 99", None, frozenset())
    monkeypatch.setattr("gambit_pipeline.audit.checks.luck.describe", lambda _: other)
    assert "luck in 4 games is taken on trust" in gambit("verify").out
