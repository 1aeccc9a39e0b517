import shutil
import subprocess
from contextlib import suppress
from struct import pack
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.errors import ArchlineError
from archline.languages.java import archive
from archline.languages.java.archive import read_archive
from tests.support import write


def compiled(name, *referenced):
    """The least class file that refers to these classes."""
    names = [each.encode() for each in (name, *referenced)]
    pool = b"".join(
        pack(">BH", 1, len(each)) + each + pack(">BH", 7, 2 * n + 1) for n, each in enumerate(names)
    )
    return pack(">IHHH", 0xCAFEBABE, 0, 61, 2 * len(names) + 1) + pool + pack(">7H", 1, 2, 0, 0, 0, 0, 0)


def jar(folder, entries):
    with ZipFile(folder / "app.jar", "w", ZIP_DEFLATED) as packed:
        for name, data in entries.items():
            packed.writestr(name, data)
    return folder / "app.jar"


def pairs(graph):
    return {(source, target) for source, target, _, _ in graph.rows()}


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_what_javac_compiles(tmp_path):
    others = ["Field", "Generic", "Bound", "Element", "InLambda", "InNested", "InText", "Odd$Name", "Odd"]
    sources = {f"{name}.java": f"package b; public class {name} {{}}" for name in others}
    sources["Note.java"] = "package b; public @interface Note {}"
    sources["Main.java"] = """package a; import b.*;
        @Note class Main<LIST extends Bound> {
            long big = 1L << 40; Field field; java.util.List<Generic> list; String text = "Lb/InText;";
            Object array = new Element[1][1], anonymous = new Object() { Odd$Name odd; };
            Runnable task = () -> new InLambda();
            static class Nested { class Deeper extends InNested {} }
        }"""
    write(tmp_path, sources)
    subprocess.run(["javac", "-d", "out", *sources], cwd=tmp_path, check=True)
    classes = {
        file.relative_to(tmp_path / "out").as_posix(): file.read_bytes() for file in tmp_path.rglob("*.class")
    }
    graph = read_archive(jar(tmp_path, classes))
    assert set(graph.nodes) == {"a/Main.class", *(f"b/{name}.class" for name in (*others, "Note"))}
    used = {*others, "Note"} - {"InText", "Odd"}
    assert pairs(graph) == {("a/Main.class", f"b/{name}.class") for name in used}


def test_classes_are_known_by_their_own_names(tmp_path):
    entries = {
        "META-INF/versions/11/a/A.class": compiled("a/A", "a/C"),
        "BOOT-INF/classes/a/A.class": compiled("a/A", "java/lang/Object"),
        "BOOT-INF/classes/a/A$1.class": compiled("a/A$1", "a/B"),
        "WEB-INF/classes/a/B.class": compiled("a/B"),
        "a/C.class": compiled("a/C"),
        "__MACOSX/a/._C.class": b"junk",
        "module-info.class": compiled("module-info"),
    }
    graph = read_archive(jar(tmp_path, entries))
    assert graph.nodes == ("a/A.class", "a/B.class", "a/C.class")
    assert pairs(graph) == {("a/A.class", "a/B.class")}


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({"A.class": compiled("A")[:-3]}, "'A.class' is not a whole class file"),
        ({"A.class": b"text"}, "'A.class' is not a whole class file"),
        ({"A.java": "class A {}"}, "no compiled classes; unpack it and map its sources"),
        ({"lib/a.jar": ""}, "no compiled classes; unpack it and map an archive inside"),
        ({"A.class": bytes(archive.LARGEST_CLASS + 1)}, "unpacks to over 16 MB"),
    ],
)
def test_refusals_name_the_cause(tmp_path, entries, reason):
    with pytest.raises(ArchlineError, match=reason):
        read_archive(jar(tmp_path, entries))


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ("LARGEST_ARCHIVE", "is larger than"),
        ("LARGEST_TOTAL", "unpack to over"),
        ("MOST_CLASSES", "holds over"),
    ],
)
def test_an_oversized_archive_is_refused(tmp_path, monkeypatch, limit, reason):
    monkeypatch.setattr(archive, limit, 1)
    with pytest.raises(ArchlineError, match=reason):
        read_archive(jar(tmp_path, {"A.class": compiled("A"), "B.class": compiled("B")}))


def test_a_cut_download_is_refused(tmp_path):
    path = jar(tmp_path, {"A.class": compiled("A")})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(ArchlineError, match="is damaged"):
        read_archive(path)


@settings(max_examples=300)
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=3))
def test_damage_gives_a_graph_or_a_refusal(tmp_path_factory, in_class, changes):
    def damaged(data):
        data = bytearray(data)
        for place, byte in changes:
            data[place % len(data)] = byte
        return bytes(data)

    data = compiled("a/A", "a/B")
    path = jar(tmp_path_factory.getbasetemp(), {"a/A.class": damaged(data) if in_class else data})
    if not in_class:
        path.write_bytes(damaged(path.read_bytes()))
    with suppress(ArchlineError):
        assert len(read_archive(path).nodes) == 1
