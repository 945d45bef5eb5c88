"""The command line, the page, the engine and the benchmark: they parse, call and print."""
