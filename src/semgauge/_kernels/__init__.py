"""Compiled kernels, built from csrc/. They see arrays and bytes, and are not public."""
