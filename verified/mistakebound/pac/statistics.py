"""Exact binomial tails and confidence intervals. scipy is slow to load, so it is loaded on use."""


def at_most(count: int, trials: int, rate: float) -> float:
    """The chance of at most `count` successes."""
    from scipy.special import bdtr

    return 0.0 if count < 0 else float(bdtr(min(count, trials), trials, rate))


def at_least(count: int, trials: int, rate: float) -> float:
    """The chance of at least `count` successes."""
    return at_most(trials - count, trials, 1 - rate)


def binomial_interval(count: int, trials: int, *, miss: float) -> tuple[float, float]:
    """The Clopper-Pearson interval. On each side it misses the rate with chance at most miss/2."""
    from scipy.special import betaincinv

    low = betaincinv(count, trials - count + 1, miss / 2) if count else 0
    high = betaincinv(count + 1, trials - count, 1 - miss / 2) if count < trials else 1
    return float(low), float(high)
