"""PAC learning: conversions of online learners, learners for parities, and seeded trials."""
