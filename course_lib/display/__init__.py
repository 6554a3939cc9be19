"""Plots, the explorer and source listings."""

from course_lib.display import plot as plot
