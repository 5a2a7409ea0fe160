"""What users get back: results, their stored form, and comparisons of them."""
