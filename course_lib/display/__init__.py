"""Plots, the explorer and source listings."""
