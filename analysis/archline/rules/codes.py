"""Each code of a finding, once. `docs/findings.md` is generated from this file."""

from msgspec import Struct


class Code(Struct, frozen=True):
    """What the manual and the editor say about one code."""

    title: str
    explanation: str  # Markdown.
    remedy: str


CODES = {
    "import-fails": Code(
        "An import makes the code fail to load",
        "Files import each other in a cycle, and one of them uses a name before the other has got as far as "
        "defining it. The message names an entry from which loading raises. This is found in Python and in "
        "ES modules, in any kind of file. In Go, any cycle of packages fails, as it cannot compile.",
        "Move what both files need into a third. Or use the name only inside a function, and in Python, "
        "import it there.",
    ),
    "import-may-fail": Code(
        "An import may make the code fail to load",
        "As with `import-fails`, a file of a cycle uses a name before it is defined. But that use may not "
        "run, as it is under a condition or in a callback, or a patch may supply the name. It also tells of "
        "a failure that is accepted only as a cycle, and of a new import whose loading could not be tried. "
        "This is a hint, given by `archline check`.",
        "Load the entry that the message names, to see. Mend it as you would `import-fails`, or add the "
        "comment `archline: ignore[import-may-fail]` with a reason.",
    ),
    "import-cycle": Code(
        "An import closes a cycle of files",
        "The imported file imports this one back as it loads, directly or through others, so what works "
        "depends on which is loaded first. The finding is on the import to cut. Only Python, TypeScript and "
        "JavaScript get it: in the other languages, a cycle of files is harmless.",
        "Move what both files need into a third. Or import it inside the function that uses it, or only for "
        "type checking.",
    ),
    "upward-import": Code(
        "An import goes against the inferred order",
        "A lower part of the project imports a higher one. Archline infers which is lower from the way your "
        "folders and files already import each other.",
        "Move the imported code down, or have the higher part pass it in. If the import is right, add the "
        "comment `archline: ignore[upward-import]` with a reason, or declare your own layers in a rule.",
    ),
    "broken-import": Code(
        "An import has lost its file",
        "The import led to a file in the base revision, and leads nowhere now: the file was deleted or "
        "moved, or an alias changed. The editor and `check --since` find it.",
        "Point the import at the file's new place, or remove it. If an installed package has taken the "
        "file's place, list that package in the manifest.",
    ),
    "module-cycle": Code(
        "Modules of the build form a cycle",
        "Modules need each other in a circle, by what their manifests declare and what their code imports. "
        "None of them can then be built or released before the others.",
        "Move what they share into a module that both may use, or have one pass it to the other.",
    ),
    "test-import": Code(
        "Product code imports a test",
        "The import ships a test or its helper with the product, or fails where tests are left out.",
        "Move the imported code into the product. If either file is taken for what it is not, set its role "
        "under `roles`.",
    ),
    "misplaced-file": Code(
        "A file belongs with another folder",
        "The file is tied far more closely to another folder than to its own. This is a hint, shown in the "
        "editor and by `archline check --misplaced`. It can be wrong about a file that a framework finds by "
        "its place, such as a plug-in.",
        "Move the file to the folder that the message names, or leave it where it is.",
    ),
    "layer-violation": Code(
        "An import breaks the declared layers",
        "A layer imports a higher one, or an independent one beside it, directly or through a chain of "
        "imports. The same code marks an import that skips a closed layer, and a module that an "
        "`exhaustive` rule finds in no layer.",
        "Remove any import of the chain, or move the imported code to a lower layer. If a module is in no "
        "layer, add it to one.",
    ),
    "forbidden-import": Code(
        "An import is forbidden",
        "A `forbidden` rule or a `cannot-depend-on` list bans this import, or a chain of imports that it is "
        "part of.",
        "Remove any import of the chain. The rule's reason may say what to use instead.",
    ),
    "independence-violation": Code(
        "Independent modules import each other",
        "An `independent` rule says that these modules may not import each other. One does, directly or "
        "through a chain of imports.",
        "Move what they share into a module that both may import.",
    ),
    "protected-import": Code(
        "An import reaches into a protected module",
        "A `protected` or `private` rule does not let this file import the module, or the imported name is "
        "not in the module's declared interface. With no rule, the import goes around the exports of another "
        "package of the workspace.",
        "Use the module's public interface. If the import is right, add it to the package's exports or, "
        "where a rule bans it, allow it in that rule.",
    ),
    "sibling-cycle": Code(
        "Siblings form a cycle",
        "The files and subfolders of a folder import each other in a circle, which an `acyclic` rule "
        "forbids. The finding is on the new import, or else on the fewest imports whose removal breaks the "
        "circle.",
        "Remove this import, or the imports of any other step in the circle.",
    ),
    "undeclared-dependency": Code(
        "A module imports one that it does not list",
        "A `dependencies` rule lists what each module may import, and the imported module is not on this "
        "one's list. If it is listed as `deprecated`, this is only a hint. With no rule, one module of "
        "the build uses another that its manifest does not give it.",
        "Remove the import, or add the module to `depends-on` or to the manifest.",
    ),
    "unused-ignore": Code(
        "An exception excuses nothing",
        "An ignore comment covers no finding or names an unknown code, or an entry in a rule's `ignore` "
        "matches no import. Left in place, it would hide the next mistake. With `--since`, a comment that "
        "was already there is only a hint.",
        "Delete it, or correct its code.",
    ),
    "invalid-config": Code(
        "The settings need a look",
        "As an error, a pattern matches no file or the settings contradict themselves. As a hint, a rule "
        "checks nothing, a setting is not applied, or a manifest such as `tsconfig.json` has a fault.",
        "Correct the line. If a rule's pattern may rightly match nothing, put it in round brackets.",
    ),
    "skipped-file": Code(
        "A file was not analysed",
        "A source or a manifest cannot be read, so imports are missing from every result, and a finding "
        "could go unseen. It is only a hint for a fixture, for a test that no rule reads, and with `--since` "
        "for a file that was already unreadable.",
        "Fix the cause that the message names, list the file under `exclude`, or accept it in the baseline.",
    ),
    "new-exception": Code(
        "A branch excuses more than its base did",
        "`check --since` and `diff` list each ignore comment, baseline entry and loosened setting that a "
        "branch adds, so that a reviewer sees it. It fails only `check --no-new-exceptions`.",
        "Mend the import instead, or merge the exception in a change of its own.",
    ),
}

BROKEN, CYCLE, FAILS, UPWARD = "broken-import", "import-cycle", "import-fails", "upward-import"
MAY_FAIL = "import-may-fail"
# The codes that come from the inferred order, and need no declared rule.
INFERRED = (CYCLE, UPWARD)
UNDECLARED, PROTECTED = "undeclared-dependency", "protected-import"
MODULE_CYCLE, TEST_IMPORT = "module-cycle", "test-import"
# The codes that come from the build. They replace an inferred finding, whose exceptions excuse them too.
OF_THE_BUILD = (UNDECLARED, PROTECTED, MODULE_CYCLE, TEST_IMPORT)
# These concern a whole file or the set-up, and so never sit on an import.
NOT_ON_IMPORTS = ("misplaced-file", "unused-ignore", "invalid-config", "skipped-file", "new-exception")
