"""Kernels of link prediction."""
