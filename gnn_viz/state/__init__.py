"""One visitor's work, and links to it. Nothing here needs a server."""
