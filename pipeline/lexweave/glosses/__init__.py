"""Finds the words in glosses that were written for people, so that they meet the words of other dictionaries."""
