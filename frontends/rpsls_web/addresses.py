"""The addresses at which a friend might reach this computer, read from its adapters alone."""

import re
import socket
from ipaddress import ip_address

import ifaddr

_VIRTUAL_NAME = re.compile(
    r"virtual|vbox|vmware|vmnet|hyper-v|vethernet|wsl|docker|podman|veth|virbr|^br-|bridge\d|lx[cd]"
    r"|vnic|tun\d|tap\d|tap-|tailscale|zerotier|^zt|^wg|vpn|bluetooth",
    re.IGNORECASE,
)
#: VirtualBox's and Docker's own networks, and Windows' shared connection.
_VIRTUAL_ADDRESSES = ("192.168.56.", "192.168.99.", "172.17.", "192.168.137.")
_WIRELESS_NAME = re.compile(r"wi-?fi|wireless|wlan|^wl|802\.11|^en0$", re.IGNORECASE)


def is_private_to_this_computer(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def addresses_of(listener: socket.socket) -> list[str]:
    """Each is the start of a link. The likeliest comes first."""
    host, port = listener.getsockname()[:2]
    version_6 = listener.family == socket.AF_INET6
    hosts = own_addresses(version_6) if ip_address(host).is_unspecified else [host]
    return [f"http://[{each}]:{port}" if version_6 else f"http://{each}:{port}" for each in hosts]


def own_addresses(version_6: bool = False) -> list[str]:
    ranks = {}
    for adapter in ifaddr.get_adapters():
        for ip in (ip for ip in adapter.ips if ip.is_IPv6 == version_6):
            address = ip_address(ip.ip[0] if isinstance(ip.ip, tuple) else ip.ip)
            if not (address.is_loopback or address.is_link_local):
                ranks[str(address)] = _rank(str(address), [adapter.nice_name, ip.nice_name])
    return sorted(ranks, key=ranks.__getitem__) or ["::1" if version_6 else "127.0.0.1"]


def _rank(address: str, names: list[str]) -> tuple[bool, ...]:
    virtual = address.startswith(_VIRTUAL_ADDRESSES) or any(map(_VIRTUAL_NAME.search, names))
    return virtual, not any(map(_WIRELESS_NAME.search, names)), not address.startswith("192.168.")
