"""Reviewing memories: the lists, the cards, the verdicts and their undo."""
