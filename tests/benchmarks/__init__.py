"""Speed, as ratios measured in one run. Start one with `python -m tests.benchmarks.NAME`."""
