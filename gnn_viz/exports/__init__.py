"""Things to take away: pages that need no server, animations, LaTeX, exercises and scripts."""
