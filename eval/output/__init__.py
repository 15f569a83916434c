"""What an evaluation leaves on disk: its tables and plots."""
