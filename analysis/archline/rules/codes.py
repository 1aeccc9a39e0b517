"""Each code of a finding, once. `docs/findings.md` is generated from this file."""

from msgspec import Struct


class Code(Struct, frozen=True):
    title: str
    explanation: str  # Markdown.
    remedy: str


CODES = {
    "import-cycle": Code(
        "An import closes a cycle of files",
        "The imported file leads back to this one through imports that run at load time, so what works "
        "depends on which is loaded first. The finding sits on the import to cut. It is off for Java and C, "
        "where such cycles are harmless.",
        "Move what both files need into a third, or import it only for type checking.",
    ),
    "upward-import": Code(
        "An import goes against the inferred order",
        "The files and subfolders of each folder have an order, inferred from how they already import each "
        "other, and this import points up it. Type-only imports are exempt unless `inference.kinds` lists "
        "them. So is an import that a declared rule allows.",
        "Move the imported code down, or have the upper part pass it in. Or declare other layers.",
    ),
    "misplaced-file": Code(
        "A file belongs with another folder",
        "The file is tied far more closely to another folder than to its own. This is a hint, and never "
        "fails `archline check`.",
        "Move the file, or leave it where it is.",
    ),
    "layer-violation": Code(
        "An import breaks the declared layers",
        "A layer imports a higher one or an independent sibling, directly or through a chain, or skips a "
        "closed layer. An exhaustive rule also reports whatever is in no layer.",
        "Remove any link of the chain, or move the imported code to a lower layer.",
    ),
    "forbidden-import": Code(
        "An import is forbidden",
        "A `forbidden` rule or `cannot-depend-on` bans this import, or the chain that it is part of.",
        "Remove any link of the chain. The rule's reason may name what to use instead.",
    ),
    "independence-violation": Code(
        "Independent modules import each other",
        "One module of an `independent` rule imports another, directly or through a chain.",
        "Move what they share into a module below both.",
    ),
    "protected-import": Code(
        "An import reaches into a protected module",
        "The imported module is guarded by a `protected` or `private` rule, or the name is in no interface "
        "of its module.",
        "Go through the module's public interface, or add this importer to the rule.",
    ),
    "sibling-cycle": Code(
        "Siblings form a cycle",
        "The children of a package or folder under an `acyclic` rule import each other in a circle. The "
        "finding sits on the new import, or else on the fewest imports whose removal breaks the circle.",
        "Remove the import, or those of any other step of the circle.",
    ),
    "undeclared-dependency": Code(
        "A module imports one that it does not list",
        "The imported module is not in the importer's `depends-on`. Importing a deprecated one is a hint.",
        "Remove the import, or list the module.",
    ),
    "unused-ignore": Code(
        "An exception excuses nothing",
        "An ignore comment covers no finding, or an entry of a rule's `ignore` matches no import. Left in "
        "place, it would hide the next mistake.",
        "Delete it.",
    ),
    "invalid-config": Code(
        "The settings need a look",
        "A pattern matches no file, or the settings contradict themselves. As a hint, it names a rule that "
        "checks nothing, settings that are not applied, or a fault in a manifest such as `tsconfig.json`.",
        "Correct the line. A pattern in round brackets may match nothing.",
    ),
    "skipped-file": Code(
        "A file was not analysed",
        "The file could not be read, so its imports are missing from every result. This is a hint.",
        "Repair the file, or list it in `exclude`.",
    ),
}

INFERRED = ("import-cycle", "upward-import")
# These concern a whole file or the set-up, and so never sit on an import.
NOT_ON_IMPORTS = ("misplaced-file", "unused-ignore", "invalid-config", "skipped-file")
