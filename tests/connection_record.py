"""Records the network calls of a command and of all its descendants, and judges the record."""

import ipaddress
import re
import subprocess

CALLS = "execve,bind,getsockname,connect,sendto,sendmsg,sendmmsg"
# DNS, DNS over TLS, multicast DNS and LLMNR. A resolver on loopback still asks the world.
NAME_PORTS = {53, 853, 5353, 5355}
RESOLVER_SOCKET = re.compile(r'sun_path=@?"[^"]*(resolve|avahi)')
# The name service cache daemon also serves user names; these are its requests for hosts.
CACHED_LOOKUP = re.compile(r'"\\2\\0\\0\\0\\(4|5|16)\\0\\0\\0')
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"')
HARMLESS_FAMILIES = {"UNIX", "NETLINK", "UNSPEC", "INET", "INET6"}


def record(command, file, **options):
    """Returns the lines once the last descendant has ended, be it detached or not."""
    tracing = ["strace", "--follow-forks", "--seccomp-bpf", "--quiet=all", "--signal=none"]
    tracing += ["--abbrev=execve", "--string-limit=100", f"--trace={CALLS}", f"--output={file}"]
    subprocess.run([*tracing, *map(str, command)], check=True, timeout=600, **options)
    return file.read_text(errors="replace").splitlines()


def endpoints(line):
    for port, text in ADDRESS.findall(line):
        address = ipaddress.ip_address(text)
        yield getattr(address, "ipv4_mapped", None) or address, int(port)


def is_own_address(line):
    return "getsockname" in line or " bind(" in line


def ports_called(lines):
    return {port for line in lines if not is_own_address(line) for _, port in endpoints(line)}


def offences(lines):
    """The calls that reach or listen beyond loopback or look up a name, and those to a server that
    is none of the run's own, which could be a proxy."""
    lines = [line for line in lines if " execve(" not in line]
    # No server can have port 0.
    own = {0} | {port for line in lines if is_own_address(line) for _, port in endpoints(line)}

    def offends(line):
        if RESOLVER_SOCKET.search(line) or CACHED_LOOKUP.search(line):
            return True
        if not HARMLESS_FAMILIES.issuperset(re.findall(r"sa_family=AF_(\w+)", line)):
            return True
        found = list(endpoints(line))
        return len(found) != line.count("sa_family=AF_INET") or any(
            not address.is_loopback or port in NAME_PORTS or port not in own
            for address, port in found
        )

    return list(filter(offends, lines))
