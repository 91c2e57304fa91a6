"""The order of the stages and their checkpoints: the one place that builds a pipeline."""
