"""Kernels of word similarity."""
