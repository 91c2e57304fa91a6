"""A maintainer's whole job: infer, merge, build the pair, and translate text with `apertium`."""

from pathlib import Path

from apertium_files import ITALIAN, PORTUGUESE, declared, monodix, run
from xml_dictionaries import dix_entry

BIDIX = "apertium-ita-por.ita-por.dix"
STOP = '<e><p><l>.</l><r>.<s n="sent"/></r></p></e>'
WORDS = [  # Italian, Spanish, Portuguese
    ("città|n", "ciudad|n", "cidade|n"),
    ("nozze|n", "boda|n", "boda|n"),
    ("cantante|n", "cantante|n", "músico|n"),
    ("matita|n", "lápiz|n", "livro|n"),
    ("ripido|adj", "empinado|adj", "íngreme|adj"),
    ("veloce|adj", "veloz|adj", "rápido|adj"),
    ("cantare|vblex", "cantar|vblex", "cantar|vblex"),
    ("Lisbona|np", "Lisboa|np", "Lisboa|np"),
    ("tavolo|n", "mesa|n", "mesa|n"),  # the Portuguese monodix lacks it
]
CLIP = '<clip pos="1" side="tl" part="{}"/>'
DEFAULTS = "".join(
    f'<choose><when><test><equal>{CLIP.format(part)}<lit-tag v="{open_}"/></equal></test>'
    f'<let>{CLIP.format(part)}<lit-tag v="{value}"/></let></when></choose>'
    for part, open_, value in (("gender", "GD", "m"), ("number", "ND", "sg"))
)
TRANSFER = f"""<transfer>
<section-def-cats><def-cat n="nominal"><cat-item tags="n.*"/><cat-item tags="adj.*"/></def-cat></section-def-cats>
<section-def-attrs>
  <def-attr n="gender"><attr-item tags="GD"/></def-attr><def-attr n="number"><attr-item tags="ND"/></def-attr>
</section-def-attrs>
<section-rules><rule>
  <pattern><pattern-item n="nominal"/></pattern><action>{DEFAULTS}<out><lu>{CLIP.format("whole")}</lu></out></action>
</rule></section-rules>
</transfer>"""


def translator(bidix, source, target, direction):
    """Builds one direction of the pair, in a folder of its own."""
    folder, mode = Path(f"{Path(bidix).stem}.{direction}").resolve(), f"{source}-{target}"
    (folder / "modes").mkdir(parents=True)
    (folder / "t1x").write_text(TRANSFER)
    (folder / "tagged").write_text("^./.<sent>$")
    run("lt-comp", "lr", f"{source}.dix", folder / "morf")
    run("lt-comp", direction, bidix, folder / "bil")
    run("lt-comp", "rl", f"{target}.dix", folder / "gen")
    run("apertium-preprocess-transfer", "t1x", "rules", folder=folder)
    run("apertium-tagger", "-s", "0", "-u", "1", "prob", "tagged", folder=folder)
    (folder / "modes" / f"{mode}.mode").write_text(
        f"lt-proc '{folder}/morf' | apertium-tagger -g -u 1 '{folder}/prob' | apertium-pretransfer | "
        f"lt-proc -b '{folder}/bil' | apertium-transfer -b '{folder}/t1x' '{folder}/rules' | lt-proc $1 '{folder}/gen'"
    )
    return lambda text: run("apertium", "-d", folder, mode, text=f"{text}\n").strip()


def test_a_pair_with_its_merged_bidix_translates_the_new_words(lexweave):
    italian = (
        "città:città__n nozze:nozze__n cantant:cantant/e__n matit:cas/a__n ripid:ross/o__adj veloc:verd/e__adj "
        "cant:cant/are__vblex Lisbona:Roma__np tavol:libr/o__n cas:cas/a__n"
    )
    portuguese = (
        "cidade:casa__n boda:casa__n músic:gat/o__n livro:livro__n íngreme:verde__adj rápid:alt/o__adj "
        "cant:cant/ar__vblex Lisboa:Roma__np casa:casa__n"
    )
    files = {
        "ita.dix": monodix(ITALIAN, italian, STOP),
        "por.dix": monodix(PORTUGUESE, portuguese, STOP),
        "ita-spa.dix": declared("".join(dix_entry(*words[:2]) for words in WORDS)),
        "spa-por.dix": declared("".join(dix_entry(*words[1:]) for words in WORDS)),
        BIDIX: declared(dix_entry("casa|n", "casa|n") + dix_entry(".|sent", ".|sent")),
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    command = ["run", "ita-spa.dix", "spa-por.dix", BIDIX, "--pair", "ita-por", "--threshold", "0.01"]
    command += ["--monodix", "ita=ita.dix", "--monodix", "pt=por.dix", "--merge-into", BIDIX]
    lexweave(*command)
    merged = Path("outputs/ita-por.merged.dix")
    assert Path(BIDIX).read_text(encoding="utf-8") == files[BIDIX]
    assert "mesa" in Path("outputs/ita-por.missing.tsv").read_text(encoding="utf-8")

    text = "case città nozze cantanti matite ripide ripidissimo veloci canta Lisbona tavoli"
    before = translator(BIDIX, "ita", "por", "lr")(text)
    assert (before.split()[0], before.count("@")) == ("casas", 10)
    after = translator(merged, "ita", "por", "lr")(text)
    assert after == "casas cidade bodas músicos livros íngremes íngreme rápidos canta Lisboa @tavolo"
    back = translator(merged, "por", "ita", "rl")("casas cidades boda músicas livro íngremes rápida cantar Lisboa")
    assert back == "case città nozze cantanti matita ripidi veloce cantare Lisbona"

    Path(BIDIX).write_bytes(merged.read_bytes())
    lexweave(*command)
    assert merged.read_bytes() == Path(BIDIX).read_bytes()
