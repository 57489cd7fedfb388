"""The commands of the `startrack` program. Each imports the engine only when it runs, so help is instant."""
