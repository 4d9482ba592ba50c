"""A user's own learner: finding it, adapting it, running it apart, and comparing its states."""
