"""How an object declares its state, and how that state is read without regard to the process."""
