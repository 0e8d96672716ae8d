"""Scenes: plain data that tells the player what to draw."""
