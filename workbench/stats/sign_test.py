"""The exact test of wins against losses."""

from scipy.special import bdtr


def sign_test(wins: int, losses: int) -> float:
    """Return the exact two-sided p of so uneven a count from a fair coin."""
    if wins == losses:
        return 1.0
    return min(2 * float(bdtr(min(wins, losses), wins + losses, 0.5)), 1.0)
