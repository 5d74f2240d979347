"""What is being edited, and every change to it. No widget is in here."""
