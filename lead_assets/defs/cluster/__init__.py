"""Whole runs on Celery workers, with Redis and Postgres. It needs the `cluster` extra."""
