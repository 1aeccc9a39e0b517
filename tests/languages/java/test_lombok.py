import pytest

from tests.support import open_workspace, write

GUEST = "package inn; public class Guest { public void greet() {} }"


def reaches_guest(root, declaration, code):
    files = {
        "inn/Guest.java": GUEST,
        "inn/Booking.java": f"package inn; import lombok.*; {declaration}",
        "inn/Desk.java": f"package inn; class Desk {{ void f(Booking b) {{ {code}; }} }}",
    }
    return "inn/Guest.java" in open_workspace(write(root, files)).codebase.edges["inn/Desk.java"]


@pytest.mark.parametrize(
    ("declaration", "code"),
    [
        ("@Data class Booking { Guest guest; }", "b.setGuest(null)"),
        ("@Value class Booking { Guest guest; }", "new Booking(null)"),
        ("class Booking { @Getter static Guest guest; }", "Booking.getGuest()"),
        ("@Getter @With class Booking { boolean isPaid; Guest g; }", "b.withPaid(true).getG()"),
        ("@Data @Accessors(fluent = true) class Booking { int n; Guest g; }", "b.n(1).g().greet()"),
        (
            '@RequiredArgsConstructor(staticName = "of") class Booking { final Guest g; int n; }',
            "Booking.of(null)",
        ),
        ("@Builder class Booking { Guest guest; }", "Booking.builder().guest(null)"),
        (
            "@Builder @Getter class Booking { int n; Guest g; }",
            "val c = Booking.builder().n(1).build(); c.getG()",
        ),
        ("@Builder(toBuilder = true) record Booking(int n, Guest g) {}", "b.toBuilder().n(1).build().g()"),
        ("class Booking { @Builder Booking(int n, Guest g) {} }", "Booking.builder().n(1).g(null)"),
        ("@Builder class Booking { @Singular List<Id> keys; Guest g; }", "Booking.builder().key(1).g(null)"),
    ],
)
def test_generated_members_have_their_fields_types(tmp_path, declaration, code):
    assert reaches_guest(tmp_path, declaration, code)


@pytest.mark.parametrize(
    ("declaration", "code"),
    [
        ("class Booking { Guest guest; }", "b.getGuest()"),
        ("@Data class Booking { @Getter(AccessLevel.NONE) Guest guest; }", "b.getGuest()"),
        ("@Data class Booking { final Guest guest; }", "b.setGuest(null)"),
        ("@Getter class Booking { static Guest guest; }", "b.getGuest()"),
    ],
)
def test_members_that_lombok_leaves_out_are_not_invented(tmp_path, declaration, code):
    assert not reaches_guest(tmp_path, declaration, code)
