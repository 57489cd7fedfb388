"""Saved projects, their background jobs and their exports."""
