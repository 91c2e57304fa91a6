"""Wires the stages to their checkpoints."""
