"""Measures how fast the XML readers are, on a generated dictionary with two translations for each headword."""

import argparse
import tempfile
from pathlib import Path

from measuring import COST_HEADER, lexweave


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--headwords", type=int, default=200_000)
    headwords = parser.parse_args().headwords
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "eng-spa.tsv")
        with table.open("w", encoding="utf-8") as stream:
            stream.write("source\ttarget\tsource_pos\ttarget_pos\ttarget_tags\n")
            stream.writelines(f"word{n // 2}\tpalabra{n}\tnoun\tnoun\tn.f\n" for n in range(2 * headwords))
        print("format", "entries", "file MB", *COST_HEADER, "entries/s", sep="\t")
        for suffix, entries in (("dix", 2 * headwords), ("tei", headwords), ("lift", headwords)):
            path = table.with_suffix(f".{suffix}")
            lexweave("convert", table, path)
            cost = lexweave("check", path)
            size = f"{path.stat().st_size / 1e6:.0f}"
            print(suffix, entries, size, *cost.cells(), f"{entries / cost.cpu:.0f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
