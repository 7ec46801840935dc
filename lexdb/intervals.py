"""How far a share might be from its true value."""

_Z = 1.959963984540054


def wilson(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% score interval for `count` out of `total`."""
    centre, spread = count + _Z**2 / 2, _Z * (count * (total - count) / total + _Z**2 / 4) ** 0.5
    return (centre - spread) / (total + _Z**2), (centre + spread) / (total + _Z**2)
