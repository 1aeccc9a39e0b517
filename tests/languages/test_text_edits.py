import pytest

from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, edited


def test_edits_apply_to_the_original_in_any_order():
    assert edited("one two", [Edit(4, 7, "2"), Edit(0, 3, "1"), Edit(4, 7, "2")]) == "1 2"


def test_insertions_keep_their_order_before_a_replacement():
    assert edited("ab", [Edit(1, 2, "B"), Edit(1, 1, "z"), Edit(1, 1, "y")]) == "azyB"


def test_an_overlap_is_refused():
    with pytest.raises(Refusal, match="`one two`"):
        edited("zero\none two\n", [Edit(5, 9, ""), Edit(8, 10, "")])
