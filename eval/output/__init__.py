"""What an evaluation leaves on disk: its folder, tables, plots and provenance."""
