"""Asks the person's own agent what texts mean, and checks what it quotes. No answer is a verdict."""
