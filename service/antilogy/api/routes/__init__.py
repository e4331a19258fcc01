"""The routes. They hold no queries."""
