"""What the commands do. A job returns data, and never prints or exits."""
