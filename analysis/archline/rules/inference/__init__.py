"""The parts of `rules.inferred`, which judges imports when no rule is declared."""
