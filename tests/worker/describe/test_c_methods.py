from attrcheck.worker.describe.c_methods import is_handed_keywords


def test_flags_are_read_for_c_methods_alone():
    assert [is_handed_keywords(each) for each in (str.split, list.sort, dict.update)] == [True] * 3
    assert [is_handed_keywords(each) for each in (list.append, dict.get, len, lambda **named: 0)] == [False] * 4
