from tests.support import archline, archline_json, write

# Two triangles, and a file that is as well off in either.
TORN = "a b 3\nb c 3\nc a 3\nd e 3\ne f 3\nf d 3\nx a\nx d\n"


def test_the_file_that_drifts_is_named(tmp_path):
    graph = write(tmp_path, {"g.mdg": TORN}) / "g.mdg"
    arguments = "stability", graph, "--runs", 8, "--method", "anneal"
    plain, isomorphic, _, _ = archline_json(*arguments)["conditions"]
    assert list(plain["drift"]) == ["x"]
    assert isomorphic["measures"]["edgesim"]["least"] == 100
    text = archline(*arguments).stdout
    assert text.startswith("8 runs of anneal on 7 files, 0 of them special; 28 pairs compared\n")
    assert text.endswith(f"\n  {plain['drift']['x']:.0f}%  x\n")


def test_an_empty_graph_is_stable(tmp_path):
    assert "No file drifts." in archline("stability", write(tmp_path, {"g.mdg": ""}) / "g.mdg").stdout


def test_one_run_is_too_few(tmp_path):
    done = archline("stability", tmp_path, "--runs", 1)
    assert done.returncode == 2
    assert "expected a whole number from 2" in done.stderr
