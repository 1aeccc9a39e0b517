"""Keeps track of the node with the highest gain, at a cost that follows the gains that change.

All but `blank_tournament` is kernel code: see `archline.structure.kernels` for what it may use.
"""

from typing import NamedTuple

from archline.structure.kernels import Floats, Ints, floats, ints

FINAL = 1


class Tournament(NamedTuple):
    """Match `m` is between the winners of `2m` and `2m + 1`. The nodes themselves come after the matches."""

    gains: Floats
    winners: Ints
    # A stack of the nodes whose gains must be worked out again, with its height and a flag for each node.
    stale: Ints
    height: Ints
    is_stale: Ints


def blank_tournament(size: int) -> Tournament:
    """Every gain is 0, and stale."""
    winners = ints(size) + ints(range(size))
    for match in reversed(range(FINAL, size)):
        winners[match] = min(winners[2 * match], winners[2 * match + 1])
    return Tournament(floats(size), winners, ints(range(size)), ints([size]), ints([True]) * size)


def mark_stale(tournament: Tournament, node: int) -> None:
    if not tournament.is_stale[node]:
        tournament.is_stale[node] = True
        tournament.stale[tournament.height[0]] = node
        tournament.height[0] += 1


def pop_stale(tournament: Tournament) -> int:
    tournament.height[0] -= 1
    node = tournament.stale[tournament.height[0]]
    tournament.is_stale[node] = False
    return node


def set_gain(tournament: Tournament, node: int, gain: float) -> None:
    """Replay the node's matches, up to one that the same other node wins. The lower number wins a tie."""
    gains, winners = tournament.gains, tournament.winners
    gains[node] = gain
    match = (len(gains) + node) // 2
    while match >= FINAL:
        left, right = winners[2 * match], winners[2 * match + 1]
        winner = (
            left if gains[left] > gains[right] or (gains[left] == gains[right] and left < right) else right
        )
        if winner == winners[match] and winner != node:
            break
        winners[match] = winner
        match //= 2
