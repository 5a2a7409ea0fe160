"""Kernels of Smatch."""
