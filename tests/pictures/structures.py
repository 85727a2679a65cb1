"""Linked structures as students write them, and a reading of a diagram from its geometry alone."""

import re
from typing import NamedTuple
from xml.etree import ElementTree


class Link:
    def __init__(self, value, next=None):
        self.value = value
        self.next = next


class Node:
    def __init__(self, key):
        self.key, self.left, self.right = key, None, None


class Vertex:
    def __init__(self, name):
        self.name = name
        self.neighbours = []


def chain(values):
    head = None
    for value in reversed(values):
        head = Link(value, head)
    return head


def insert(node, key):
    if node is None:
        return Node(key)
    if key < node.key:
        node.left = insert(node.left, key)
    else:
        node.right = insert(node.right, key)
    return node


def search_tree(keys):
    root = None
    for key in keys:
        root = insert(root, key)
    return root


def reverse(head):
    previous = None
    while head is not None:
        rest = head.next
        head.next = previous
        previous = head
        head = rest
    return previous


def title(node):
    return str(next(iter(vars(node).values())))


def targets(node):
    links = node.neighbours if isinstance(node, Vertex) else list(vars(node).values())[1:]
    return [link for link in links if link is not None]


def reachable(roots):
    found = list(dict.fromkeys(root for root in roots if root is not None))
    for node in found:
        found += [target for target in dict.fromkeys(targets(node)) if target not in found]
    return found


def links(nodes):
    return sorted((title(node), title(target)) for node in nodes for target in targets(node))


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def distance(self, x, y):
        return max(self.x - x, x - self.x - self.width, self.y - y, y - self.y - self.height, 0)

    def overlaps(self, other):
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


def read_diagram(parts):
    """The boxes by their titles, and the titles at the two ends of each arrow."""
    boxes, ends = {}, []
    for group in map(ElementTree.fromstring, parts):
        x, y = _numbers(group.get("transform"))
        name, head = group.find("text[@font-size='15']"), group.find("polygon")
        if name is not None:
            assert name.text not in boxes
            frame = group.find("rect")
            boxes[name.text] = Box(x, y, float(frame.get("width")), float(frame.get("height")))
        elif group.findtext("text") == "…":
            boxes[f"… {len(boxes)}"] = Box(x, y, 26, 20)
        elif head is not None:
            points = _numbers(group.find("path").get("d"))[:2], _numbers(head.get("points"))[:2]
            ends.append([(x + dx, y + dy) for dx, dy in points])

    def touched(point):
        (name,) = (name for name, box in boxes.items() if box.distance(*point) <= 3)
        return name

    return boxes, sorted((touched(start), touched(tip)) for start, tip in ends)


def _numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]
