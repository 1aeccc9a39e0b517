"""Made-up projects whose subsystems are plain to see."""

from collections import defaultdict
from itertools import combinations

from msgspec.structs import replace

from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.features import no_text
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems

NAMES = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine", "rowan", "yew"]


def graph_of(edges, lone=()):
    """A file with `test` in its path is a test."""
    graph = from_rows(((*edge[:2], edge[2] if len(edge) > 2 else 1, Kind.RUNTIME) for edge in edges), lone)
    return replace(graph, roles=bytes(Role.TEST if "test" in node else Role.SOURCE for node in graph.nodes))


def ring(folder, count=6):
    files = [f"{folder}/{name}.py" for name in NAMES[:count]]
    return list(zip(files, files[1:] + files[:1], strict=True))


def clique(*stems):
    return list(combinations([f"app/{stem}.py" for stem in stems], 2))


def cluster(edges, lone=(), previous=None, text_of=no_text, **corrections):
    return find_subsystems(graph_of(edges, lone), SpecialFiles(**corrections), 0, previous, text_of)


def by_path(found):
    return dict(zip(found.graph.nodes, found.subsystems, strict=True))


def members(found, names=None):
    files = defaultdict(set)
    for path, name in zip(found.graph.nodes, names or found.subsystems, strict=True):
        files[name].add(path)
    return dict(files)


SHOP = [*ring("shop/web"), *ring("shop/orders"), *ring("shop/db"), ("shop/web/elm.py", "shop/orders/elm.py")]
FLAT = [
    *clique("parser", "lexer", "grammar", "syntax"),
    *clique("mail_queue", "mail_sender", "mail_format", "smtp"),
    *clique("invoice", "ledger", "payment", "refund"),
    ("app/syntax.py", "app/parser.py"),
    ("app/invoice.py", "app/smtp.py"),
]

# Files that only their text tells apart: their names say nothing, and they have no imports.
SUBJECTS = {
    "alder": "sendMail(mailQueue, smtpHost); retryDelivery(mailQueue); bounceAddress(smtpHost)",
    "birch": "parseToken(tokenStream); reduceRule(grammarTable, tokenStream)",
    "cedar": "postInvoice(ledgerEntry); refundPayment(ledgerEntry, taxRate)",
}
SUBJECT_OF = dict(zip(NAMES, [*SUBJECTS] * 4, strict=True))


def texts_of(pattern):
    """Each subject is named after the file that has most to say."""
    return {
        pattern.format(name): f"void {name}() {{ {SUBJECTS[subject] * (1 + (name == subject))}; }}\n"
        for name, subject in SUBJECT_OF.items()
    }
