"""The names of the headers that come with compilers and operating systems."""

_C = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
    stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar
    wchar wctype"""
_POSIX = """aio cpio dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl
    monetary mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore spawn strings stropts
    syslog tar termios trace ulimit unistd utime utmpx wordexp"""
_UNIX = """alloca argp byteswap cpuid crypt cxxabi elf err error execinfo features fts getopt ifaddrs kvm
    libutil link malloc memory mntent paths printf pty resolv shadow syscall sysexits termio ucontext unwind
    util utmp values wait"""
_WINDOWS = "conio crtdbg debugapi direct dos intrin io new process rpc share tchar windows winsock winsock2"
_NAMES = frozenset(f"{stem}.h" for stem in f"{_C} {_POSIX} {_UNIX} {_WINDOWS}".split())
_FOLDERS = ("arpa/", "asm/", "bits/", "linux/", "mach/", "machine/", "netinet/", "sys/", "net/if")


def is_listed_header(name: str) -> bool:
    return name.lower() in _NAMES


def is_system_header(name: str) -> bool:
    # The headers of the C++ library have no suffix.
    return is_listed_header(name) or name.startswith(_FOLDERS) or "." not in name
