"""CMake's files tell which of several headers of one name an include means."""

import pytest

from tests.support import open_workspace, write

PROJECT = dict.fromkeys(["one/twin.h", "two/twin.h", "lib/twin.h"], "") | {"src/main.c": '#include "twin.h"'}
APP = "add_executable(app src/main.c)\n"


def included(root, lists, files=None, path="src/main.c"):
    workspace = open_workspace(write(root, PROJECT | {"CMakeLists.txt": lists} | (files or {})))
    assert not workspace.complaints()
    return " ".join(target.partition("/")[0] for target in workspace.codebase.edges[path])


@pytest.mark.parametrize(
    ("lists", "expected"),
    [
        (APP, ""),
        (f"include_directories(two one)\n{APP}", "two"),
        (f"{APP}INCLUDE_DIRECTORIES(two)\ninclude_directories(BEFORE SYSTEM one)", "one"),
        (
            f'{APP}target_include_directories(app PRIVATE # two\n #[[ two ]] "${{CMAKE_SOURCE_DIR}}/one/")',
            "one",
        ),
        (f"{APP}include_directories(${{CMAKE_BINARY_DIR}}/one ${{UNKNOWN}} /one ../one two)", "two"),
        (f"project(p)\n{APP}include_directories(${{p_SOURCE_DIR}}/src/../one)", "one"),
        (f'set(A two)\nset(A "src;one")\nlist(APPEND A two)\n{APP}include_directories(${{A}})', "one"),
        (
            f"{APP}include_directories($<INSTALL_INTERFACE:two> $<BUILD_INTERFACE:one>)",
            "one",
        ),
        (f"{APP}if(WIN32)\ninclude_directories(one)\nelse()\ninclude_directories(two)\nendif()", "one two"),
        (f"if(WIN32)\nset(P one)\nelse()\nset(P two)\nendif()\n{APP}include_directories(${{P}})", "one two"),
        (f"if(APP)\n{APP}target_include_directories(app PRIVATE one two)\nendif()", "one"),
        (f"{APP}string(TOLOWER ONE name)\ninclude_directories(${{name}})", "one"),
        (f"{APP}foreach(each two one)\ninclude_directories(${{each}})\nendforeach()", "two"),
        (f"function(f name)\ninclude_directories(${{ARGN}})\nendfunction()\n{APP}f(two one)", "one"),
        (f"function(f)\ninclude_directories(one)\nendfunction()\n{APP}", ""),
        (
            f"set(A a)\nmacro(f)\nset(A ${{A}}${{A}})\nf()\nendmacro()\nf()\n{APP}include_directories(one)",
            "one",
        ),
        (f'{APP}set(CMAKE_C_FLAGS "${{CMAKE_C_FLAGS}} -Wall -I${{CMAKE_SOURCE_DIR}}/two")', "two"),
        (f"{APP}target_compile_options(app PRIVATE -O2 -I${{CMAKE_SOURCE_DIR}}/two)", "two"),
        (f"{APP}target_compile_options(app PRIVATE -isystem ${{CMAKE_SOURCE_DIR}}/two)", "two"),
        (f'{APP}add_compile_options("SHELL:-I ${{CMAKE_SOURCE_DIR}}/two")', "two"),
        (f'{APP}string(APPEND CMAKE_C_FLAGS " -I${{CMAKE_SOURCE_DIR}}/two")', "two"),
        (f"{APP}set_property(TARGET app APPEND PROPERTY INCLUDE_DIRECTORIES two)", "two"),
        (
            f"{APP}add_library(i INTERFACE IMPORTED)\ntarget_link_libraries(app i)\n"
            "set_target_properties(i PROPERTIES INTERFACE_INCLUDE_DIRECTORIES two FOLDER one)",
            "two",
        ),
        (
            'function(f)\ncmake_parse_arguments(A "" "NAME" "SOURCES;DIRS" ${ARGN})\n'
            "add_library(${A_NAME} ${A_SOURCES})\ntarget_include_directories(${A_NAME} PUBLIC ${A_DIRS})\n"
            "endfunction()\nf(DIRS two NAME one SOURCES src/main.c)",
            "two",
        ),
        ("idf_component_register(SRC_DIRS src PRIV_INCLUDE_DIRS two REQUIRES one)", "two"),
        ("file(GLOB S src/*.c)\nadd_library(a ${S})\ntarget_include_directories(a PUBLIC one)", "one"),
    ],
)
def test_folders(tmp_path, lists, expected):
    assert included(tmp_path, lists) == expected


@pytest.mark.parametrize(
    ("visibility", "expected"), [("PUBLIC", "lib"), ("INTERFACE", "lib"), ("PRIVATE", "")]
)
def test_a_library_passes_on_its_public_folders(tmp_path, visibility, expected):
    library = f"""add_library(low low.c)\ntarget_include_directories(low {visibility} .)
        add_library(mid mid.c)\ntarget_link_libraries(mid PUBLIC low)\nadd_library(p::mid ALIAS mid)"""
    lists = f"{APP}target_link_libraries(app PRIVATE p::mid)\nadd_subdirectory(lib)"
    assert included(tmp_path, lists, {"lib/CMakeLists.txt": library}) == expected


def test_an_included_file_is_read(tmp_path):
    lists = f"list(APPEND CMAKE_MODULE_PATH ${{CMAKE_SOURCE_DIR}}/cmake)\ninclude(Paths)\n{APP}"
    files = {"cmake/Paths.cmake": "include_directories(${CMAKE_CURRENT_LIST_DIR}/../two)"}
    assert included(tmp_path, lists, files) == "two"


def test_a_project_that_no_other_adds_is_read_by_itself(tmp_path):
    files = {"src/CMakeLists.txt": "include_directories(${CMAKE_SOURCE_DIR}/../one)"}
    assert included(tmp_path, "include_directories(two)", files) == "one"


def test_a_header_borrows_the_folders_of_nearby_targets(tmp_path):
    lists = f"{APP}target_include_directories(app PRIVATE one)"
    assert included(tmp_path, lists, {"src/a.h": "#include <twin.h>"}, "src/a.h") == "one"
    assert included(tmp_path, lists, {"deps/x/a.h": "#include <twin.h>"}, "deps/x/a.h") == ""


def test_compile_commands_come_first(tmp_path):
    files = {"compile_commands.json": '[{"directory": ".", "file": "src/main.c", "command": "cc -Itwo"}]'}
    assert included(tmp_path, f"include_directories(one)\n{APP}", files) == "two"


def test_a_file_from_windows_is_read(tmp_path):
    assert included(tmp_path, "\ufeffinclude_directories (\r\n\tone\r\n)\r\n".encode()) == "one"


def test_an_unclosed_command_is_reported(tmp_path):
    workspace = open_workspace(write(tmp_path, PROJECT | {"CMakeLists.txt": f"{APP}include_directories(one"}))
    assert [(each.path, each.line) for each in workspace.complaints()] == [("CMakeLists.txt", 2)]


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("file(GLOB_RECURSE A CONFIGURE_DEPENDS *.c)", "one"),
        ("file(GLOB A RELATIVE ${CMAKE_SOURCE_DIR} ${CMAKE_SOURCE_DIR}/s*/*.c)", "one"),
        ("aux_source_directory(src A)", "one"),
        ('file(GLOB A src/*.c)\nfile(GLOB B src/*)\nlist(FILTER B EXCLUDE REGEX "main\\\\.c$")', "one"),
        ("file(GLOB A src/*.c)\nset(B ${A})\nlist(REMOVE_ITEM A ${CMAKE_SOURCE_DIR}/src/main.c)", "two"),
    ],
)
def test_a_source_that_a_pattern_names_has_its_target_s_folders(tmp_path, listing, expected):
    targets = "add_library(a ${A})\nadd_library(b ${B})\n"
    folders = "target_include_directories(a PRIVATE one)\ntarget_include_directories(b PRIVATE two)"
    assert included(tmp_path, f"{listing}\n{targets}{folders}") == expected


@pytest.mark.parametrize(("value", "expected"), [("ON", "two"), ("true", "two"), ("OFF", "")])
def test_a_target_may_have_its_own_folder(tmp_path, value, expected):
    lists = f"set(CMAKE_INCLUDE_CURRENT_DIR {value})\nadd_subdirectory(two)"
    assert included(tmp_path, lists, {"two/CMakeLists.txt": "add_library(a ../src/main.c)"}) == expected
