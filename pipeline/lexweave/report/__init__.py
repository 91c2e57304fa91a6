"""Explanations, reports and the review page."""
