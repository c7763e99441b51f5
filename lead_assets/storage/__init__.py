"""The data home: where files live, and how they are written without ever being half there."""
