"""The names under which Python's distributions are imported, where those differ from their own."""

import re

# Well-known ones that the usual spellings in `likely_distributions` do not give.
_IMPORT_NAMES = {
    "apache-airflow": "airflow",
    "beautifulsoup4": "bs4",
    "biopython": "Bio",
    "django-rest-framework": "rest_framework",
    "djangorestframework": "rest_framework",
    "dnspython": "dns",
    "gitpython": "git",
    "grpcio": "grpc",
    "mysqlclient": "MySQLdb",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "pillow": "PIL",
    "protobuf": "google.protobuf",
    "psycopg2-binary": "psycopg2",
    "pycryptodome": "Crypto",
    "pygithub": "github",
    "pygobject": "gi",
    "pyjwt": "jwt",
    "pymupdf": "fitz",
    "pynacl": "nacl",
    "pyopenssl": "OpenSSL",
    "pyserial": "serial",
    "pytorch": "torch",
    "pyusb": "usb",
    "pywin32": "win32api",
    "pyyaml": "yaml",
    "pyzmq": "zmq",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
}


def normalised(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()


def known_import_name(distribution: str) -> str | None:
    return _IMPORT_NAMES.get(normalised(distribution))


def likely_distributions(module: str) -> set[str]:
    """The normalised names of those that may provide a module."""
    top = normalised(module.partition(".")[0])
    known = (name for name, imported in _IMPORT_NAMES.items() if f"{module}.".startswith(f"{imported}."))
    return {top, f"py{top}", f"python-{top}", f"{top}-python", f"{top}-py", *known}
