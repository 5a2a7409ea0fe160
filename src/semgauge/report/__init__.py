"""Renders finished results."""
