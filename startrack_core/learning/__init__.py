"""Features and stars in; calibrated star ratings out."""
