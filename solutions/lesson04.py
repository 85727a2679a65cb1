# %% derive
derived_string = "aacbbbb"


# %% binary-grammar
binary_grammar = """
<numeral> = 0 | <positive>
<positive> = 1 | <positive> 0 | <positive> 1
"""


# %% fix-name-grammar
name_grammar = """
<name> = <letter> | <name> <letter> | <name> <digit>
<letter> = a | b | c
<digit> = 0 | 1
"""


# %% anb2n-grammar
anb2n_grammar = "<word> = empty string | A <word> B B"


# %% brackets-grammar
brackets_grammar = "<s> = empty string | ( <s> ) <s>"


# %% equal-grammar
equal_grammar = "<s> = empty string | A <s> B <s> | B <s> A <s>"
