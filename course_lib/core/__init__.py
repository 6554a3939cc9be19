"""What every part shares: input checks, step records, compile settings and threads."""
