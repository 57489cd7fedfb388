"""Text in; tokens, tags, phrases and features out, as integer arrays."""
