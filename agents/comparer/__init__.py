"""Tonight's run against the earlier good ones. Each reader gives runs, and one comparison finds the differences."""
