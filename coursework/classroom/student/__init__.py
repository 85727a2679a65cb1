"""The side of an assignment that a student has too. Nothing here needs nbgrader or Unix."""
