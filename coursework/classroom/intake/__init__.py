"""From a learning platform's download to each student's files.

`downloads` lists the files and reads their names, `people` decides whose they are with the help of
the `roster`, and `records` keeps them in the course folder and decides which of them still count.
"""
