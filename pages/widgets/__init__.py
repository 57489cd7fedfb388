"""The charts and controls that the pages share."""
