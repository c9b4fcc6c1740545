"""Each line of released.txt is a promise: a function, field, constant, option or JSON field.

Run with --list, this file prints the lines that hold now. Add the new ones to released.txt with
the change that brings them; remove or alter one only with an upgrade step in CHANGELOG.md.
"""

import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

from support import SOURCE, CommandTest, machine, shoot


def c_type(node):
    return node["type"]["qualType"].replace("_Bool", "bool")


def declarations():
    """A field's index and type, with those before it, fix its offset."""
    headers = sorted((SOURCE / "include/superres").glob("*.h"))
    words = "clang", "-xc", "-fsyntax-only", "-Xclang", "-ast-dump=json", f"-I{SOURCE}/include", "-"
    source = "".join(f'#include "{header}"\n' for header in headers)
    tree = subprocess.run(words, input=source, capture_output=True, text=True, check=True).stdout
    for node in json.loads(tree)["inner"]:
        name, members = node.get("name", ""), node.get("inner", [])
        if node["kind"] == "EnumDecl":
            for constant in members:
                value = constant["inner"][0]["value"]
                yield f"constant {constant['name']} = {value}"
        elif not name.startswith("superres_"):
            continue
        elif node["kind"] == "RecordDecl" and members:
            yield from (f"field {name} {i} {f['name']}: {c_type(f)}" for i, f in enumerate(members))
            if members[0]["name"] != "size":
                yield f"struct {name} ends after {len(members)} fields"
        elif "(" in node.get("type", {}).get("qualType", ""):
            yield f"function {name}: {c_type(node)}"


def json_fields(value, path):
    if isinstance(value, list):
        for item in value:
            yield from json_fields(item, path + "[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"json {path}.{key}"
            yield from json_fields(item, f"{path}.{key}")


class Released(CommandTest):
    def options(self):
        script = self.superres("--generate", "bash").stdout
        for owner, words in re.findall(r"^ +([\w-]+)\) .*words='(.*)'", script, re.M):
            yield from (f"word {owner} {word}" for word in words.split())
        script = self.superres("--generate", "fish").stdout
        for name, letter in re.findall(r"-l (\S+) -s (\w)", script):
            yield f"letter -{letter} --{name}"

    def documents(self):
        shoot("card/burst/")
        shoot("card/single", frames=1)
        Path("card/broken.dng").touch()
        small = "--dataset", "chart", "--size", "128x96", "--frames", "2", "--repeats", "1"
        for name, document in {
            "merge": self.json_of("card/burst", "-o", "out.png"),
            "batch": self.json_of("batch", "card", "-o", "out", status=1),
            "info": self.json_of("info", "card/burst"),
            "doctor": self.json_of("doctor", env=machine("large")),
            "bench": self.json_of("bench", *small),
        }.items():
            yield from json_fields(document, name)

    def test_all_that_was_released_still_holds(self):
        current = dict.fromkeys([*declarations(), *self.options(), *self.documents()])
        if listing:
            print(*current, sep="\n")
        released = Path(__file__).with_name("released.txt").read_text().splitlines()
        self.assertGreater(len(released), 0)
        self.assertEqual([line for line in released if line not in current], [])


if __name__ == "__main__":
    listing = "--list" in sys.argv
    unittest.main(argv=sys.argv[:1])
