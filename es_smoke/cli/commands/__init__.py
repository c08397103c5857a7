"""One module a command. Each parses options, calls a job and prints."""
