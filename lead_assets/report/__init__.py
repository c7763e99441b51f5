"""The evidence that the scores work: monitoring, charts and the HTML report."""
