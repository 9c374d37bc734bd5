"""Measures ibid's speed and search quality. Run it as `./dev bench`."""


class BenchError(Exception):
    """A figure cannot be measured. The message names the cause and what to do."""
