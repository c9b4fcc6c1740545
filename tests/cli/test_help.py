"""Help, manual page, completions and documentation, each read by what it is meant for."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from support import SOURCE, CommandTest


def output_of(*words):
    at_home = {"PATH": os.environ["PATH"], "HOME": os.getcwd()}  # fish makes folders there
    done = subprocess.run(words, capture_output=True, text=True, check=True, env=at_home)
    return done.stdout + done.stderr


class Help(CommandTest):
    def generate(self, kind):
        Path(kind).write_text(self.superres("--generate", kind).stdout)

    def helps(self):
        commands = re.search(r"Commands:\n(.*?)\n\n", self.superres("--help").stdout, re.S)[1]
        names = [line.split()[0] for line in commands.splitlines()]
        return [self.superres(name, "--help").stdout for name in names]

    def options(self):
        return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", "".join(self.helps()), re.M))

    def test_version_and_no_arguments(self):
        self.assertRegex(self.superres("--version").stdout, r"^superres \d+\.\d+\.\d+\n$")
        self.refused(status=2, says=["--help"])
        self.refused("docter", status=2, says=["did you mean doctor?"])

    def test_each_help_fits_a_terminal_and_its_examples_parse(self):
        for text in self.helps():
            self.assertLessEqual(max(map(len, text.splitlines())), 80, text)
            examples = re.findall(r"^  superres (.*)", text.split("Examples:")[1], re.M)
            self.assertTrue(examples)
            for example in examples:
                self.superres(*example.split(), "--version")

    def test_the_manual_page_is_sound_and_whole(self):
        self.generate("man")
        self.assertEqual(output_of("groff", "-man", "-ww", "-z", "man"), "")
        page = Path("man").read_text().replace("\\&", "").replace("\\-", "-")
        self.assertEqual([option for option in self.options() if option not in page], [])

    def test_the_documentation_names_every_option(self):
        pages = "".join(page.read_text() for page in (SOURCE / "docs").glob("*.md"))
        self.assertEqual([option for option in self.options() if option not in pages], [])

    def test_bash_completes(self):
        self.generate("bash")
        script = """. ./bash; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _superres superres "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        for typed, expected in self.completions:
            offered = output_of("bash", "-c", script, "-", "superres", *typed.split())
            self.assertEqual(offered.split(), expected)

    def test_fish_completes(self):
        self.generate("fish")
        for typed, expected in self.completions:
            offered = output_of("fish", "-N", "-c", f"source fish; complete -C 'superres {typed}'")
            self.assertEqual([line.split()[0] for line in offered.splitlines()], expected)

    def test_zsh_gets_each_commands_options(self):
        self.generate("zsh")
        script = "_arguments() { print -l -- $@ }; words=(superres batch); CURRENT=3; . ./zsh"
        offered = output_of("zsh", "-f", "-c", script)
        self.assertRegex(offered, r"--quality=\[.*\]:LEVEL:\(fast normal best\)")
        self.assertIn("--dry-run[", offered)
        self.assertNotIn("--view", offered)

    completions = [
        ("doc", ["doctor"]),
        ("a.dng --sca", ["--scale"]),
        ("a.dng --color pro", ["prophoto"]),
        ("batch --dry", ["--dry-run"]),
    ]


if __name__ == "__main__":
    unittest.main()
