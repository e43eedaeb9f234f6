"""A module for each `ball` command, with `add_arguments(parser)` and `run(options)`."""
