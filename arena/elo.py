"""Elo, on plain values."""

START = 1500.0
K = 32
SCALE = 400
# The left side's share of the win, by choice: left, right, tie, both bad.
SHARES = (1.0, 0.0, 0.5, 0.5)


def change(left: float, right: float, choice: int) -> float:
    """What the left side gains and the right side loses."""
    expected: float = 1 / (1 + 10 ** ((right - left) / SCALE))
    return K * (SHARES[choice] - expected)
