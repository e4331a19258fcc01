"""What a job means: its rows, how a chunk of them is answered, and its result."""
