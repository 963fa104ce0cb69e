"""From scored samples to summaries, comparisons and leaderboards."""
