"""Guided lessons: their file format, their questions, and one student's way through them."""
