"""One typed function for each command. It returns a summary and prints nothing."""
