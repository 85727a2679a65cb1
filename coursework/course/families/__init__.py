"""The families of practice questions for each lesson. `practice` takes a lesson's in turn."""

from coursework.course.families import data, languages, listings, recursion
from coursework.course.families.programs import call_count, call_tree, moment, outcome, stack_depth
from coursework.exercises.practising import Family

BY_LESSON: dict[int, tuple[Family, ...]] = {
    1: (
        outcome(*recursion.RESULTS),
        outcome(*recursion.PRINTING),
        call_count(*recursion.BRANCHING),
        call_tree(recursion.WITH_A_GAP, recursion.FILLINGS),
    ),
    2: (
        moment("call", recursion.QUEENS),
        call_count(recursion.QUEENS),
        stack_depth(recursion.QUEENS),
    ),
    3: (
        outcome(*recursion.CHOOSING),
        moment("call", *recursion.CHOOSING),
        moment("call", recursion.SUBSET_SUM),
        call_count(recursion.SUBSET_SUM),
    ),
    4: (languages.faulty_grammar, languages.derivable, languages.string_count),
    5: (
        languages.faulty_recognizer,
        call_count(*recursion.RECOGNIZERS),
        moment("caller", *recursion.RECOGNIZERS),
    ),
    6: (languages.conversion, languages.evaluation, languages.first_operand),
    7: (listings.next_forest, listings.parentheses, listings.tree_count),
    8: (listings.rank_of_tuple, listings.tuple_of_rank, listings.gray_code_of_rank),
    9: (listings.expression_count, listings.reachable_value, listings.pruning),
    11: (
        outcome(data.BINARY_SEARCH),
        moment("call", data.HALVING),
        outcome(data.PARTITION),
    ),
    12: (outcome(*data.CHAINS), outcome(*data.TRAVERSALS), outcome(data.NESTED)),
    13: (call_count(data.MEMO), outcome(*data.TABLES), outcome(*recursion.BRANCHING)),
    14: (data.drawing, outcome(data.REWRITING), outcome(data.FLOOD_FILL)),
    15: (
        outcome(*data.ACCUMULATORS),
        stack_depth(*data.ACCUMULATORS, *recursion.BRANCHING),
        outcome(data.EXPLICIT_STACK),
    ),
    16: (call_count(data.INSERTION), outcome(data.SIFT_DOWN), outcome(*data.DEPTH_FIRST)),
}
BY_LESSON[10] = tuple(BY_LESSON[lesson][0] for lesson in range(1, 10))  # the review
