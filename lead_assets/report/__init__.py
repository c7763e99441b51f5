"""`report.html`, and the monitoring that it shows."""
