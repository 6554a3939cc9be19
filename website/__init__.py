"""The course as a static site. ``python -m website`` builds it; students never install this."""
