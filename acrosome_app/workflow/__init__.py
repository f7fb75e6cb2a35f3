"""The jobs that the window and the command line start."""
