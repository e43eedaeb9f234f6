"""The token and the self-made certificate of the pages. Both are kept, so that a phone need not be paired again."""

import fcntl
import ipaddress
import os
import secrets
import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta, timezone

from ball_motion.files import user_file, write_user_file

CERTIFICATE_DAYS = 390
"""Apple's devices refuse one that lasts over 398."""
RENEWAL_DAYS = 30
"""A certificate is made anew this long before it runs out."""
SHORTEST_TOKEN = 20
"""Bytes. A shorter file was cut off."""


@contextmanager
def held() -> Iterator[None]:
    """Keep other processes out, so that two pages which start together do not each make their own."""
    folder = user_file("state", "token").parent
    with ExitStack() as stack:
        with suppress(OSError):  # If the folder is not usable, writing to it says why.
            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def token() -> str:
    path = user_file("state", "token")
    if not path.is_file() or len(path.read_bytes()) < SHORTEST_TOKEN:
        write_user_file(path, secrets.token_urlsafe(16).encode())
    return path.read_bytes().decode(errors="replace").strip()


def lan_address() -> str:
    """This machine's address toward its router. Connecting a UDP socket only looks up the route, and sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))
        return probe.getsockname()[0]
    return "127.0.0.1"


def tls_context(address: str) -> ssl.SSLContext:
    """Return a context with a certificate for an IP address or a host name. One is made if none is valid."""
    path = user_file("state", f"certificate_{address}.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    now = datetime.now(timezone.utc)
    with suppress(OSError):  # It is missing or damaged.
        age = timedelta(seconds=now.timestamp() - path.stat().st_mtime)
        if age < timedelta(days=CERTIFICATE_DAYS - RENEWAL_DAYS):
            context.load_cert_chain(path)
            return context
    write_user_file(path, _new_certificate(address, now))
    context.load_cert_chain(path)
    return context


def _new_certificate(address: str, now: datetime) -> bytes:
    """A private key and the certificate that it has signed for itself, as PEM."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        alternative: x509.GeneralName = x509.IPAddress(ipaddress.ip_address(address))
    except ValueError:
        alternative = x509.DNSName(address)
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.OID_COMMON_NAME, "ball")])
    certificate = (
        x509.CertificateBuilder()
        .issuer_name(name)
        .subject_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))  # A phone's clock may be behind.
        .not_valid_after(now + timedelta(days=CERTIFICATE_DAYS))
        .add_extension(x509.SubjectAlternativeName([alternative]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
