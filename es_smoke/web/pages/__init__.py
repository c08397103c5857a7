"""One module for each part of the site, with a template of the same name."""
