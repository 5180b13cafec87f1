"""What a family shows, and a frontend draws."""
