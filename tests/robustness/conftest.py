from gui.conftest import heart, question, start, user

__all__ = ["heart", "question", "start", "user"]
