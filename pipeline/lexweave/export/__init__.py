"""Turns decisions into dictionary entries."""
