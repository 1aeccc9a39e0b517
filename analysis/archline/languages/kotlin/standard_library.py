"""What is known of Kotlin's standard library, which is not read."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Types whose one argument is the type of their elements. An access path has them as arrays.
COLLECTIONS = _words(
    """Array ArrayDeque ArrayList Collection Iterable List MutableCollection MutableList MutableSet
    Sequence Set"""
)
COLLECTION_MAKERS = _words("arrayOf listOf listOfNotNull mutableListOf mutableSetOf sequenceOf setOf")
EMPTY_COLLECTION_MAKERS = COLLECTION_MAKERS | _words("ArrayDeque ArrayList buildList emptyList emptySet")
GIVES_ELEMENT = _words(
    """elementAt find findLast first firstOrNull get getOrNull last lastOrNull maxBy maxByOrNull minBy
    minByOrNull random removeAt removeFirst removeLast single singleOrNull"""
)
KEEPS_ELEMENTS = _words(
    """asReversed asSequence distinct distinctBy drop dropLast dropWhile filter filterNot filterNotNull
    onEach orEmpty reversed sorted sortedBy sortedByDescending sortedWith take takeLast takeWhile toList
    toMutableList toMutableSet toSet toTypedArray"""
)
# Their lambda gets an element.
VISITS_ELEMENTS = (
    GIVES_ELEMENT
    | KEEPS_ELEMENTS
    | _words(
        """all any associate associateBy associateWith count flatMap forEach groupBy indexOfFirst
        joinToString map mapNotNull maxOf maxOfOrNull minOf none partition sumOf"""
    )
)

# The scope functions: those whose lambda has their receiver as `it` or as `this`, and those that return it.
PASSES_RECEIVER = _words("also let takeIf takeUnless use")
LENDS_RECEIVER = _words("apply run")
GIVES_RECEIVER = _words("also apply takeIf takeUnless")
GIVES_LAMBDA_RESULT = _words("lazy let run use with")

# Names that the library has too. With a receiver of unknown type, only an import makes one the project's.
COMMON_NAMES = (
    VISITS_ELEMENTS
    | PASSES_RECEIVER
    | LENDS_RECEIVER
    | _words(
        """add addAll append cancel check clear close compareTo contains copy div endsWith equals error
        format flatten flush fold getOrElse getValue hashCode indexOf invoke isEmpty isNotEmpty iterator
        key keys length message minus name next plus print println put rangeTo rangeUntil read reduce rem
        remove repeat replace require set size split startsWith substring times to toInt toLong toMap
        toString trim unaryMinus unaryPlus value values write zip"""
    )
)

DEFAULT_IMPORTS = (
    "kotlin",
    *(
        f"kotlin.{name}"
        for name in ("annotation", "collections", "comparisons", "io", "jvm", "ranges", "text")
    ),
    "kotlin.sequences",
    "java.lang",
)
# Types of those packages whose names projects also give to their own.
BUILT_IN_TYPES = COLLECTIONS | _words(
    "Any Function Int Lazy Map Pair Regex Result Target Throwable Triple Unit"
)
FINAL_TYPES = _words("Boolean Byte ByteArray Char Double Float Int Long Pair Short String")
