"""Node's own modules."""

# Those that can be named without `node:`.
_BUILT_IN = frozenset(
    {"assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram"}
    | {"dns", "domain", "events", "fs", "http", "http2", "https", "inspector", "module", "net", "os", "path"}
    | {"perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream", "string_decoder"}
    | {"timers", "tls", "tty", "url", "util", "v8", "vm", "worker_threads", "zlib"}
)


def is_built_in(specifier: str) -> bool:
    return specifier.removesuffix("/promises") in _BUILT_IN
