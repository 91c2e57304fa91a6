"""Small Apertium dictionaries, and Apertium's own programs to judge them."""

import os
import re
import shutil
import subprocess

import pytest

from xml_dictionaries import dix_entry

# Each paradigm is a list of `text=lemma ending|tags`.
ITALIAN = {
    "libr/o__n": "o=o|n.m.sg i=o|n.m.pl",
    "cas/a__n": "a=a|n.f.sg e=a|n.f.pl",
    "città__n": "=|n.f.sp",
    "nozze__n": "=|n.f.pl",
    "gatt/o__n": "o=o|n.m.sg i=o|n.m.pl a=o|n.f.sg e=o|n.f.pl",
    "cantant/e__n": "e=e|n.mf.sg i=e|n.mf.pl",
    "ross/o__adj": "o=o|adj.m.sg i=o|adj.m.pl a=o|adj.f.sg e=o|adj.f.pl issimo=o|adj.sup.m.sg",
    "verd/e__adj": "e=e|adj.mf.sg i=e|adj.mf.pl",
    "cant/are__vblex": "are=are|vblex.inf a=are|vblex.pri.p3.sg",
    "Roma__np": "=|np.loc",
}
PORTUGUESE = {
    "livro__n": "=|n.m.sg s=|n.m.pl",
    "casa__n": "=|n.f.sg s=|n.f.pl",
    "gat/o__n": "o=o|n.m.sg os=o|n.m.pl a=o|n.f.sg as=o|n.f.pl",
    "alt/o__adj": "o=o|adj.m.sg os=o|adj.m.pl a=o|adj.f.sg as=o|adj.f.pl",
    "verde__adj": "=|adj.mf.sg s=|adj.mf.pl",
    "cant/ar__vblex": "ar=ar|vblex.inf a=ar|vblex.pri.p3.sg",
    "Roma__np": "=|np.top.f.sg",
}


def run(*command, text=None, folder=None):
    if not shutil.which(command[0]):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{command[0]} is not installed")
    return subprocess.run(command, input=text, cwd=folder, encoding="utf-8", check=True, capture_output=True).stdout


def declared(entries, paradigms=""):
    """A dictionary that declares the symbols that it uses."""
    symbols = sorted(set(re.findall(r'<s n="([^"]+)"', paradigms + entries)))
    declarations = "".join(f'    <sdef n="{symbol}"/>\n' for symbol in symbols)
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<dictionary>\n  <alphabet/>\n  <sdefs>\n{declarations}  </sdefs>\n'
        + (f"  <pardefs>\n{paradigms}  </pardefs>\n" if paradigms else "")
        + f'  <section id="main" type="standard">\n{entries}  </section>\n</dictionary>\n'
    )


def pardef(name, *entries):
    return f'<pardef n="{name}">\n{"".join(entries)}</pardef>\n'


def monodix(paradigms, words, more=""):
    """`words` are written as `stem:paradigm`."""
    endings = {name: [dix_entry(*form.split("=")) for form in forms.split()] for name, forms in paradigms.items()}
    entries = "".join('<e><i>{}</i><par n="{}"/></e>\n'.format(*word.split(":")) for word in words.split())
    return declared(entries + more, "".join(pardef(name, *forms) for name, forms in endings.items()))


def translations(bidix, direction, *analyses):
    """What lt-proc gives for each analysis, with a slash between several."""
    binary = bidix.with_suffix(f".{direction}.bin")
    run("lt-comp", direction, bidix, binary)
    output = run("lt-proc", "-b", binary, text="".join(f"^{analysis}$\n" for analysis in analyses))
    return [line[1:-1].partition("/")[2] for line in output.splitlines()]
