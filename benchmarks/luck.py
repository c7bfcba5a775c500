"""What taking out the anchors' luck saves, on real games that had no part in the weights.

Run from the repository's root: python -m benchmarks.luck [PART…] [--keep FOLDER] [--pairs N]
"""

import argparse
import os
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, product
from pathlib import Path

import chess
import numpy as np

from gambit_pipeline.base.home import Home
from gambit_pipeline.game.dice import Dice
from gambit_pipeline.game.referee import Referee
from gambit_pipeline.ladder.drift import BASELINE_NIGHTS, Night, drift_of
from gambit_pipeline.ladder.policy import Goal, Guess
from gambit_pipeline.players.anchors.luck import whites_luck
from gambit_pipeline.players.engines.pool import process_pool
from gambit_pipeline.runs.protocols import load_protocol
from stand_ins.loopback import Loopback
from stand_ins.luck_games import NATURES, anchor, model_of
from stand_ins.playing import play, query
from stand_ins.resampled_ladders import RealPlayer, real_player
from stand_ins.simulated_games import covers

# Of the first match. The weights were fitted to the games of seed 1.
SEED = 2
ELOS = (400, 900, 1400)
# The anchor's lead over the player, and the share of the pairs that are played at it.
LEADS = {-200: 1 / 8, 0: 5 / 8, 200: 1 / 8, 400: 1 / 8}
Match = list[tuple[float, float, float]]
Matches = dict[tuple[str, int], dict[int, Match]]
_PAIRS = """
    SELECT sum(score) FILTER (colour = 'white'), sum(score) FILTER (colour = 'black'), sum(luck)
    FROM player_games WHERE player = ? AND tournament_id = ? GROUP BY pair ORDER BY pair
"""


def played(folder: str, pairs: int) -> Matches:
    """By player and the anchor's lead: the player's two scores and its luck, in each pair."""
    matches: Matches = defaultdict(dict)
    jobs = list(product(NATURES, ELOS, LEADS)) if pairs else []
    with ProcessPoolExecutor() as pool:
        found = [pool.submit(_match, folder, pairs, SEED + n, *job) for n, job in enumerate(jobs)]
    for (nature, elo, lead), match in zip(jobs, found, strict=True):
        matches[nature, elo][lead] = match.result()
    return matches


def _match(folder: str, pairs: int, seed: int, nature: str, elo: int, lead: int) -> Match:
    """A tournament in a home of its own. The luck is that which the product recorded."""
    home, model = Home(Path(folder, str(seed))), f"openai:{nature}-{elo}"
    options = {"games": 2 * round(pairs * LEADS[lead]), "seed": seed, "protocol": "arena@1"}
    with Loopback(model_of(nature, elo, seed)) as server:
        os.environ.update(server.env)
        run = play(home, model, f"anchor:{elo + lead}", **options)
    return query(home, _PAIRS, model, run.id)


def players(matches: Matches, *, plain: bool) -> list[RealPlayer]:
    """Luck is centred in each match, so that the truth is the same with it and without."""

    def of(pairs: Match) -> list[tuple[float, ...]]:
        mean = np.mean(pairs, axis=0)[2]
        return [(white, black, 0 if plain else luck - mean) for white, black, luck in pairs]

    return [real_player(elo, map(of, met.values())) for (_, elo), met in matches.items()]


def scores(matches: Matches) -> None:
    for nature in NATURES:
        met = [each for elo in ELOS for each in matches[nature, elo].values()]
        white, black, luck = np.concatenate(met).T / 2
        error = 1.96 * luck.std() / len(luck) ** 0.5
        print(
            f"{nature}, {2 * len(luck):,} games: plain {np.mean(white + black):.3f}, corrected "
            f"{np.mean(white + black - luck):.3f}, and they may differ by {error:.3f}"
        )
    for lead in LEADS:
        squares = np.concatenate([_squared_errors(met[lead]) for met in matches.values()], axis=1)
        corrected, plain = squares
        left = corrected.sum() / plain.sum()
        error = 1.96 * np.linalg.norm(corrected - left * plain) / plain.sum()
        print(f"anchor {lead:+}: {left:.2f} ± {error:.2f} of a pair's variance is left")


def _squared_errors(pairs: Match) -> list[np.ndarray]:
    """Of each pair about the mean of its match, with luck taken out and without."""
    white, black, luck = np.transpose(pairs)
    score = np.mean(white + black) / 2
    both = white + black - 4 * score * (1 - score) * luck, white + black
    return [(points - points.mean()) ** 2 for points in both]


def games(matches: Matches, ladders: int = 600) -> None:
    rng, goal, means = np.random.default_rng(1), Goal(50, 20_000), []
    both = players(matches, plain=True), players(matches, plain=False)
    for (nature, elo), *two in zip(matches, *both, strict=True):
        ends = [[player.ladder(rng, goal) for _ in range(ladders)] for player in two]
        plain, corrected = (np.mean([end.games for end in some]) for some in ends)
        means.append(
            [plain, corrected, *(np.mean([covers(e.rating, elo) for e in x]) for x in ends)]
        )
        print(f"{nature} at {elo}: {plain:.0f} to {corrected:.0f} games", flush=True)
    plain, corrected, *covered = np.mean(means, axis=0)
    print(f"±50 takes {corrected:.0f} games for {plain:.0f}, or {corrected / plain:.3f} times")
    print("stopping at ±50, covered: plain {:.1%}, corrected {:.1%}".format(*covered), flush=True)


def coverage(matches: Matches, ladders: int = 2_700) -> None:
    rng = np.random.default_rng(2)
    for goal, plain in product([Goal(None, 12), Goal(None, 20), Goal(150, 20_000)], (True, False)):
        some = islice(cycle(players(matches, plain=plain)), ladders)
        ends = [(player.ladder(rng, goal), player.elo) for player in some]
        covered = np.mean([covers(end.rating, truth) for end, truth in ends])
        width = np.median([end.half_width for end, _ in ends])
        print(f"{goal}, {plain=}: {covered:.1%} covered, median ±{width:.0f}", flush=True)


def drift(matches: Matches, count: int = 180) -> None:
    rng = np.random.default_rng(3)

    def nights(player: RealPlayer, number: int, drop: int = 0) -> list[Night]:
        """The same games make a weaker player if its opponents are said to be weaker."""
        weaker = RealPlayer(player.elo - drop, {e - drop: p for e, p in player.pairs.items()})
        options = {"guess": Guess(player.elo, 100), "rated": False}
        return [
            Night(weaker.ladder(rng, Goal(None, 20), **options).outcomes) for _ in range(number)
        ]

    def alarms(before: list[Night], since: list[Night]) -> bool:
        return any(drift_of(before + since[: n + 1]).is_alarm for n in range(len(since)))

    for plain in (True, False):
        some = list(islice(cycle(players(matches, plain=plain)), count))
        usual = [nights(player, 90) for player in some]
        false = np.mean([alarms(each[:1], each[1:]) for each in usual])
        print(f"{plain=}: any false alarm in 90 nights of 20 games, {false:.1%} of {count}")
        for after, drops in ((1, range(250, 401, 25)), (7, range(90, 151, 15))):
            for drop in drops:
                caught = np.mean(
                    [
                        alarms(before[: BASELINE_NIGHTS + 7], nights(player, after, drop))
                        for player, before in zip(some, usual, strict=True)
                    ]
                )
                print(f"  a drop of {drop}, by night {after}: {caught:.0%} caught", flush=True)


def cost(_: Matches) -> None:
    for elo in (*ELOS, 1700):
        _cost_at(elo)


def _cost_at(elo: int, count: int = 40) -> None:
    """In CPU time, with the engine's, which is counted when it is closed."""

    def cpu_s() -> float:
        process_pool().close()
        return sum(os.times()[:4])

    mover, rules, began = anchor(elo), load_protocol("arena@1"), cpu_s()
    referees = [Referee(rules, chess.STARTING_FEN, Dice(str(seed))) for seed in range(count)]
    for referee in referees:
        while referee.outcome is None:
            referee.play(mover.choose(referee.board, referee.dice))
    between, moves = cpu_s(), sum(len(referee.plies) for referee in referees) / 2
    for referee in referees:
        whites_luck(referee, chess.WHITE, mover)
    luck, move = (cpu_s() - between) / moves, (between - began) / moves / 2
    print(
        f"anchor:{elo}: a move's luck takes {1000 * luck:.1f} ms, {luck / move:.1f} times the move"
    )


def main() -> None:
    parts = {each.__name__: each for each in (scores, games, coverage, drift, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--pairs", type=int, default=336, help="for each player at each Elo")
    parser.add_argument("--keep", help="a folder that keeps the games, with the luck they had then")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        matches = played(given.keep or folder, 0 if given.parts == ["cost"] else given.pairs)
    for part in given.parts:
        parts[part](matches)


if __name__ == "__main__":
    main()
