"""For lecturers: a lesson of her own, and a problem set for a class."""
