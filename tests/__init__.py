"""A package, or the `tests` that a dependency installs would hide the helpers here."""
