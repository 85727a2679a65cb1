# %% goal-grammar
goal_grammar = "<goal> = g o | <goal> o"


# %% anb2n-grammar
anb2n_grammar = "<word> = empty string | A <word> B B"


# %% derive
derived_string = "aacbbbb"


# %% order-list-rule
def make_list(n):
    if n == 1:
        return "x"
    rest = make_list(n - 1)
    return "x," + rest


# %% list-a-language
expanded_strings = ["aab", "ab", "b"]


# %% fix-name-grammar
name_grammar = """
<name> = <letter> | <name> <letter> | <name> <digit>
<letter> = a | b | c
<digit> = 0 | 1
"""


# %% binary-grammar
binary_grammar = """
<numeral> = 0 | <positive>
<positive> = 1 | <positive> 0 | <positive> 1
"""


# %% brackets-grammar
brackets_grammar = "<s> = empty string | ( <s> ) <s>"


# %% equal-grammar
equal_grammar = "<s> = empty string | A <s> B <s> | B <s> A <s>"
