"""The batch loop, and the two queues that feed it."""
