"""The web server around the dashboard: who may reach it, and what it does on starting."""
