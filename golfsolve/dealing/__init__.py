"""Where deals come from: numbered shuffles, or a file."""
