// Programs from the lessons. The playground opens with the first.
export const EXAMPLES = {
  Fibonacci: `def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)


fib(5)
`,
  "Work after the call": `def print_bits(n):
    if n >= 2:
        print_bits(n // 2)
    print(n % 2)


print_bits(6)
`,
  "Four queens": `from coursework import queens, trace


def fill(board, column):
    if column > board.n:
        return True
    for row in range(1, board.n + 1):
        if not board.is_under_attack(row, column):
            board.set_queen(row, column)
            if fill(board, column + 1):
                return True
            board.remove_queen(row, column)
    return False


run = trace(fill, queens.Board(4), 1)
run.show(view=queens.view("board"))
`,
  Quicksort: `def quicksort(items):
    if len(items) <= 1:
        return list(items)
    pivot, rest = items[0], items[1:]
    smaller = [x for x in rest if x < pivot]
    others = [x for x in rest if x >= pivot]
    return quicksort(smaller) + [pivot] + quicksort(others)


quicksort([5, 2, 7, 1, 8, 3])
`,
  "A search tree": `from coursework.linked import Node


def insert(node, value):
    if node is None:
        return Node(value)
    if value < node.value:
        node.left = insert(node.left, value)
    elif value > node.value:
        node.right = insert(node.right, value)
    return node


tree = Node(50, Node(30), Node(70, None, Node(80)))
insert(tree, 60)
`,
};
