"""Opens, reads and writes files. It knows no metric."""
