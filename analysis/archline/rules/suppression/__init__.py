"""The ways to accept a finding: ignore comments and the baseline."""
