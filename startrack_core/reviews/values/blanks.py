"""What people and programs write in a cell that has no value."""

NO_VALUE = r"|[-–—?.]+|#?n[/.]?a\.?|na[nt]|<na>|none|null|nil|\\n|undefined|unknown|missing|\(blank\)"
"""For ratings, dates, ids and numbers. In a review's own text, "None" and "N/A" are what the customer said."""
