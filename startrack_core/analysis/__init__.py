"""Rated reviews in; measures, rankings, trends and drivers out."""
