"""A result as a review on a pull request, and the findings that such a review carries."""
