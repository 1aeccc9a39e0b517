from archline import read_graph
from tests.support import SHOP, write


def test_tests_do_not_swell_a_subsystem(tmp_path):
    before = read_graph(write(tmp_path, SHOP)).architecture().position_of("shop/db/rows.py")
    after = read_graph(write(tmp_path, {"shop/db/test_rows.py": "from . import rows"})).architecture()
    test = after.position_of("shop/db/test_rows.py")
    assert (test.subsystem, test.subsystem_size, test.layer) == (
        before.subsystem,
        before.subsystem_size,
        None,
    )
