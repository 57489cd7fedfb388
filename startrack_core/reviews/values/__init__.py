"""Cells as people write them in; ratings, dates, numbers and clean texts out."""
