"""Copies of a user's own file in which the drafts are renewed, and nothing else is changed.

Each module has `write_copy(source, options, reviser, tag, path)`. It finds each sense at the `place` that the format's
reader gives it, and writes there what the reviser says.
"""
