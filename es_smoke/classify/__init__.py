"""Notes → results: the classifier, and the steps that it takes."""
