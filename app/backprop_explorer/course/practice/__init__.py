"""Problems to work by hand, and marking that names the mistake."""
