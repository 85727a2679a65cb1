# %% order-staircase
def staircase(turtle, size, steps):
    if steps > 0:
        turtle.forward(size)
        turtle.left(90)
        turtle.forward(size)
        turtle.right(90)
        staircase(turtle, size, steps - 1)


# %% spiral
def spiral(turtle, length):
    if length <= 0:
        return
    turtle.forward(length)
    turtle.left(90)
    spiral(turtle, length - 10)


# %% battlement
def battlement(turtle, length, depth):
    if depth == 0:
        turtle.forward(length)
        return
    for turn in (90, -90, -90, 90, 0):
        battlement(turtle, length / 3, depth - 1)
        turtle.left(turn)


# %% cantor
def cantor(turtle, length, depth):
    if depth == 0:
        turtle.forward(length)
        return
    cantor(turtle, length / 3, depth - 1)
    turtle.penup()
    turtle.forward(length / 3)
    turtle.pendown()
    cantor(turtle, length / 3, depth - 1)


# %% fix-twig
def twig(turtle, length, depth):
    if depth == 0:
        return
    turtle.forward(length)
    turtle.left(90)
    for _ in range(3):
        twig(turtle, length / 2, depth - 1)
        turtle.right(90)
    turtle.forward(length)
    turtle.left(180)


# %% islands
def sink(grid, row, column):
    inside = 0 <= row < len(grid) and 0 <= column < len(grid[0])
    if inside and grid[row][column] == "#":
        grid[row][column] = "."
        sink(grid, row - 1, column)
        sink(grid, row + 1, column)
        sink(grid, row, column - 1)
        sink(grid, row, column + 1)


def islands(grid):
    count = 0
    for row in range(len(grid)):
        for column in range(len(grid[0])):
            if grid[row][column] == "#":
                count += 1
                sink(grid, row, column)
    return count


# %% dragon
def dragon(turtle, step, depth, turn=90):
    if depth == 0:
        turtle.forward(step)
        return
    dragon(turtle, step, depth - 1, 90)
    turtle.left(turn)
    dragon(turtle, step, depth - 1, -90)


# %% rule-rounds
rewrite_returns = "XYXXXYXX"


# %% region-size
def region_size(grid, row, column):
    inside = 0 <= row < len(grid) and 0 <= column < len(grid[0])
    if not inside or grid[row][column] != ".":
        return 0
    grid[row][column] = "o"
    size = 1
    size += region_size(grid, row - 1, column)
    size += region_size(grid, row, column + 1)
    size += region_size(grid, row + 1, column)
    size += region_size(grid, row, column - 1)
    return size


# %% bubbles
def bubbles(turtle, radius, depth, x=0):
    turtle.penup()
    turtle.goto(x, -radius)
    turtle.pendown()
    turtle.circle(radius)
    if depth > 0:
        bubbles(turtle, radius / 2, depth - 1, x - radius)
        bubbles(turtle, radius / 2, depth - 1, x + radius)
