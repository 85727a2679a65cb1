"""What marking writes: the table of marks, the platforms' sheets, feedback and the class report."""
