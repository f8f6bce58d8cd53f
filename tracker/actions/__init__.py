"""One function for each thing that a GM does: load, call the engine, save."""
