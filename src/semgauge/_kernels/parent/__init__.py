"""Kernels of PARENT."""
