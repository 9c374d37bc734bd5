"""Rules for the source that no compiler checks."""

import re
from collections import defaultdict

from conftest import ROOT

NAMESPACE = re.compile(r"namespace ([\w:]*) ?\{$")
DEFINITION = re.compile(r"(?:struct|class|enum class|enum) (\w+)(?: final)?(?: : [^;]*)? \{")


def test_no_two_types_share_a_name():
    """The linker would give both the same destructor, without a word."""
    files = defaultdict(list)
    for file in (ROOT / "src").rglob("*.[ch]*"):
        scopes = []
        for line in file.read_text().splitlines():
            if opened := NAMESPACE.match(line):
                scopes.append(opened[1])
            elif line.startswith("}  // namespace"):
                scopes.pop()
            elif (defined := DEFINITION.match(line)) and "" not in scopes:
                files["::".join([*scopes, defined[1]])].append(file.name)
    assert "ibid::Span" in files
    assert {name: places for name, places in files.items() if len(places) > 1} == {}
