"""What the reader asks when it cannot tell, with the org.yaml lines that it would guess."""
