"""Exact values with the stock face down."""
