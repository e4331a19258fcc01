"""Request and reply types, errors, limits and settings. Nothing here does I/O."""
