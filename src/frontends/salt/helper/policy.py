"""What a template may use unless it is trusted: that which depends only on its arguments and the grains."""

import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import jinja2.filters

FILTERS = {*jinja2.filters.FILTERS} - {"random"} | {
    *"yaml json xml python load_yaml load_json load_text dict_to_sls_yaml_params".split(),
    *"yaml_dquote yaml_squote yaml_encode quote skip sequence to_bool to_bytes to_num str_to_num".split(),
    *"is_hex contains_whitespace human_to_bytes to_snake_case to_camelcase path_join uuid".split(),
    *"base64_encode base64_decode md5 sha1 sha256 sha512 hmac hmac_compute".split(),
    *"regex_search regex_match regex_replace regex_escape check_whitelist_blacklist".split(),
    *"avg union intersect difference symmetric_difference compare_dicts compare_lists flatten".split(),
    *"json_decode_dict json_encode_dict json_decode_list json_encode_list json_query traverse".split(),
    *"exactly_n_true exactly_one_true substring_in_list is_list is_iter sorted_ignorecase".split(),
    *"to_entries from_entries mysql_to_dict combinations combinations_with_replacement compress".split(),
    *"permutations product zip zip_longest method_call".split(),
    *"set_dict_key_value update_dict_key_value append_dict_key_value extend_dict_key_value".split(),
    *"is_ip is_ipv4 is_ipv6 ipv4 ipv6 ipaddr ip_host ipwrap network_hosts network_size".split(),
    *"filter_by_networks mac_str_to_bytes".split(),
}
GLOBALS = {"range", "dict", "odict", "cycler", "joiner", "namespace", "raise", "ifelse"}
FUNCTIONS = {
    "grains": "get item items ls has_value equals filter_by",
    "pillar": "get filter_by",
    "slsutil": "merge merge_all update boolstr banner renderer",
    "defaults": "merge update deepcopy",
    "hashutil": "digest md5_digest sha256_digest sha512_digest base64_b64encode base64_b64decode"
    " base64_encodestring base64_decodestring hmac_compute hmac_signature",
    "network": "ip_in_subnet is_private is_loopback calc_net convert_cidr reverse_ip",
    "match": "glob list pcre grain grain_pcre ipcidr compound",
    "file": "join basename dirname normpath",
    "log": "debug info warning error critical exception",
}

SECONDS = 10
TRUSTED_SECONDS = 120
OUTPUT_CHARACTERS = 16 << 20
MEMORY_BYTES = 2 << 30


class Stop(BaseException):
    """Ends a rendering, past every handler of Jinja's and Salt's. Its title quotes no value."""

    def __init__(self, title: str, hint: str = "", *, is_runaway: bool = False) -> None:
        self.title, self.hint, self.is_runaway = title, hint, is_runaway


def refusal(what: str) -> Stop:
    return Stop(
        f"a template may not use {what}",
        "it could act on this machine, or give what no file says; --trust-templates allows it,"
        " and --skip NAME goes on without the file",
    )


_is_confined = False
_HARMLESS_OS_EVENTS = {"os.listdir", "os.scandir"}  # of an import
_ACTING_EVENTS = ("os.", "subprocess.", "socket.", "ctypes.", "shutil.", "pty.", "resource.", "signal.")


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    """A second wall, for the holes that old versions of Jinja's sandbox have."""
    if not _is_confined:
        return
    if event == "open":
        if not (str(arguments[0]).endswith((".py", ".pyc")) and arguments[1] in ("r", "rb")):
            raise refusal("the file system")
    elif event.startswith(_ACTING_EVENTS) and event not in _HARMLESS_OS_EVENTS:
        raise refusal(f"`{event}`")


@contextmanager
def confined(is_confined: bool) -> Iterator[None]:
    global _is_confined
    before, _is_confined = _is_confined, is_confined
    try:
        yield
    finally:
        _is_confined = before


def _set_soft_limit(kind: int, value: int) -> None:
    with suppress(ValueError, OSError):  # The hard limit is lower, or the system has no such limit.
        resource.setrlimit(kind, (value, resource.getrlimit(kind)[1]))


def confine_process() -> None:
    _set_soft_limit(resource.RLIMIT_AS, MEMORY_BYTES)
    _set_soft_limit(resource.RLIMIT_CORE, 0)
    sys.addaudithook(_audit)


@contextmanager
def limits(is_trusted: bool) -> Iterator[None]:
    """Counts CPU time, so that a busy machine fails no template. A trusted one may wait, too."""
    seconds = TRUSTED_SECONDS if is_trusted else SECONDS
    timer = signal.ITIMER_REAL if is_trusted else signal.ITIMER_PROF

    def stop(*_: object) -> None:
        raise Stop(f"the template takes longer than the limit of {seconds} seconds", is_runaway=True)

    signal.signal(signal.SIGALRM if is_trusted else signal.SIGPROF, stop)
    # Python sees no signal during one long operation. This ends the process instead.
    usage = resource.getrusage(resource.RUSAGE_SELF)
    _set_soft_limit(resource.RLIMIT_CPU, int(usage.ru_utime + usage.ru_stime) + 2 * seconds)
    signal.setitimer(timer, seconds)
    try:
        with confined(not is_trusted):
            yield
    finally:
        signal.setitimer(timer, 0)
