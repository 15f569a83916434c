"""One module a command, each with a `command` function that only handles arguments."""
