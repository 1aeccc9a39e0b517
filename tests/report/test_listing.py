from collections import Counter

from archline.report.listing import filled, first_lines, first_rows, largest_parts


def test_a_folder_stands_for_its_files_only_if_it_has_several_and_all_agree():
    labels = {"a/b/x": 1, "a/b/c/y": 1, "a/lone/z": 1, "a/w": 2}
    assert largest_parts(labels) == {1: {"a/b/": 2, "a/lone/z": 1}, 2: {"a/w": 1}}


def test_names_that_do_not_fit_are_counted():
    parts = Counter({"one": 1, "big/": 5, "two": 1, "rest/": 2})
    assert filled(parts, 20, 1) == ["big/ (5)  rest/ (2)", "and 2 more files"]
    assert filled(parts, 20, None) == ["big/ (5)  rest/ (2)", "one  two"]


def test_a_line_is_not_traded_for_a_count_of_one():
    assert first_lines("abc", 2) == ["a", "b", "c"]
    assert first_lines("abcd", 2) == ["a", "b", "and 2 more"]


def test_rows_too_wide_for_a_terminal_are_stacked():
    assert first_rows([("a" * 60, "b" * 60)], None) == ["a" * 60, "  " + "b" * 60]
