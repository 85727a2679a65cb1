"""Boxes and arrows: objects as they really are, with their sharing and their cycles.

`nodes` learns how each class links its objects, `boxes` turns one object into a box (drawn by
`figures` or `graphs`), `layout` places the boxes and routes the arrows, and `drawing` adds the
variables' tags.
"""
