"""What a student sees of a recognizer at work."""

from coursework import recognizers, trace


def test_the_cursors_close_in():
    run = trace(recognizers.is_palindrome, "RADAR")
    cursors = [(call.arguments["first"], call.arguments["last"]) for call in run.calls[1:]]
    assert cursors == [("0", "4"), ("1", "3"), ("2", "2")]


def test_spaces_add_no_calls():
    assert len(trace(recognizers.end_prefix, " +  a   b").calls) == 1 + 3


def test_a_view_draws_whatever_there_is():
    view = recognizers.view("word")
    assert view({}) is None
    assert view({"word": "AB", "first": 2, "last": None}).alt == "A B, with first at 2."
