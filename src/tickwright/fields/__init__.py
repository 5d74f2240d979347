"""What a field may hold: `kinds` reads it leniently from files, and `checks` takes it strictly from code."""
