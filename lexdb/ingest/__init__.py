"""Files into stored chunks, and waiting chunks into counts."""
