"""From stored results to a paper: `cite` and `plot`, which recheck what they are given."""
