"""Numbers worked out from graphs and traces, for the pictures to show."""
