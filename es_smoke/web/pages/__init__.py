"""One module for each part of the site, whose templates start with its name."""
