from tests.command_line import model, startrack

__all__ = ["model", "startrack"]
