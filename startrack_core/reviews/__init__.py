"""Files in; one table of reviews and a report on every row out."""
