from archline.graph.imports import Edge, Kind, Role
from archline.graph.indexed import from_edges
from archline.graph.to_networkx import to_networkx


def test_every_file_is_a_node_with_its_role_and_every_edge_has_its_kind_and_weight():
    edges = {"a.py": {}, "lone.py": {}, "test_a.py": {"a.py": Edge(Kind.DEFERRED, 3)}}
    roles = {"a.py": Role.SOURCE, "lone.py": Role.VENDORED, "test_a.py": Role.TEST}
    digraph = to_networkx(from_edges(edges, roles))
    assert dict(digraph.nodes(data="role")) == {"a.py": "source", "lone.py": "vendored", "test_a.py": "test"}
    assert list(digraph.edges(data=True)) == [("test_a.py", "a.py", {"kind": "deferred", "weight": 3})]
