"""Jobs: cut into chunks, leased and answered round by round, and read back."""
