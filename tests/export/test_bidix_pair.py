"""A maintainer's whole job: infer, merge, build the pair, and translate text with `apertium`."""

import re
from pathlib import Path

import pytest

from apertium_files import ITALIAN, PORTUGUESE, declared, monodix, run, translations
from lexweave.formats.apertium.modes import Mode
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


def translator(bidix, source, target, direction, transfer=TRANSFER):
    """Builds one direction of the pair, in a folder of its own."""
    folder, mode = Path(f"{Path(bidix).stem}.{direction}").resolve(), f"{source}-{target}"
    (folder / "modes").mkdir(parents=True)
    (folder / "t1x").write_text(transfer)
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


@pytest.fixture
def command(lexweave):
    """Writes the pair's dictionaries, and gives the command that merges into its bidix."""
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
    return [*command, "--monodix", "ita=ita.dix", "--monodix", "pt=por.dix", "--merge-into", BIDIX]


def test_a_pair_with_its_merged_bidix_translates_the_new_words(lexweave, command):
    original = Path(BIDIX).read_bytes()
    lexweave(*command)
    merged = Path("outputs/ita-por.merged.dix")
    assert Path(BIDIX).read_bytes() == original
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


def test_verdicts_replace_an_entry_that_an_earlier_merge_put_in_the_bidix(lexweave, command):
    merged = Path("outputs/ita-por.merged.dix")
    lexweave(*command)
    Path(BIDIX).write_bytes(merged.read_bytes())
    assert translations(merged.rename("once.dix"), "lr", "matita<n><f><sg>") == ["livro<n><m><sg>"]
    lexweave("reject", "ita-por", "matita", "livro")
    lexweave("accept", "ita-por", "matita", "boda")
    lexweave("run")
    assert translations(merged, "lr", "matita<n><f><sg>") == ["boda<n><f><sg>"]
    assert translations(merged, "rl", "livro<n><m><sg>") == ["@livro<n><m><sg>"]


def test_a_trial_leaves_out_what_the_pairs_own_rules_cannot_generate(lexweave, command):
    translator(BIDIX, "ita", "por", "lr", TRANSFER.replace('<lit-tag v="sg"/>', '<lit-tag v="du"/>'))
    folder = Path(BIDIX).with_suffix(".lr")
    Path("text.txt").write_text("case città matite\n\ncase\ncanta $(touch x) ^a/b$ [#1 @me] \\ <b>\n", encoding="utf-8")
    said = lexweave(*command, "--corpus", "text.txt", "--try-with", folder)
    merged = Path("outputs/ita-por.merged.dix").read_text(encoding="utf-8")
    assert re.findall(r'a="lexweave".*?<l>(\w+)', merged) == ["cantare", "matita"]
    assert "città\t1\tcittà\tfailed the trial\tcidade" in Path("outputs/ita-por.unknown.tsv").read_text("utf-8")
    assert Path("outputs/ita-por.changes.tsv").read_text("utf-8").splitlines()[1:] == [
        "case città matite\tcasas *città *matite\tcasas *città livros",
        "canta $(touch x) ^a/b$ [#1 @me] \\ <b>\t*canta $(*touch *x) ^*a/*b$ [#*1 @*me] \\ <*b>\t"
        "canta $(*touch *x) ^*a/*b$ [#*1 @*me] \\ <*b>",
    ]
    assert "errors (# and @) from 0 to 0" in said.out + said.err


def test_a_trial_finds_the_bidix_behind_a_transfer_without_one_and_takes_a_metadix(lexweave, command):
    translator(BIDIX, "ita", "por", "lr")
    folder = Path(BIDIX).with_suffix(".lr")
    mode = folder / "modes" / "ita-por.mode"
    Path("text.txt").write_text("case matite\n", encoding="utf-8")
    Path("ita.metadix").write_bytes(Path("ita.dix").read_bytes())
    command = [word.replace("=ita.dix", "=ita.metadix") for word in command]
    lexweave(*command, "--corpus", "text.txt", "--try-with", folder)
    assert "\tcasas livros" in Path("outputs/ita-por.changes.tsv").read_text("utf-8")
    stage = f"apertium-transfer -n '{folder.resolve()}/t1x' '{folder.resolve()}/rules' | lt-proc -b"
    mode.write_text(mode.read_text().replace("lt-proc -b", stage))
    assert Path(Mode(mode)._bidix).name == "bil"


@pytest.mark.parametrize(
    "pipeline", ["lt-proc -b bil | sed s/a/b/", "lt-proc -b bil; lt-proc gen", "lt-proc -b bil > out"]
)
def test_a_mode_that_is_more_than_a_pipeline_of_apertiums_programs_is_refused(lexweave, command, pipeline):
    Path("pair/modes").mkdir(parents=True)
    Path("pair/modes/ita-por.mode").write_text(pipeline)
    Path("text.txt").write_text("case")
    assert "only a plain pipeline" in lexweave(*command, "--corpus", "text.txt", "--try-with", "pair", code=1).err


@pytest.mark.parametrize("start", ["ita-por.merged.dix", "ita-por.dix"])
def test_drafts_are_no_evidence_and_an_alternative_among_them_moves_up(lexweave, command, start):
    Path("more.tsv").write_text("spa\tpor\tpos\nlápiz\tboda\tnoun\n", encoding="utf-8")
    lexweave(*command, "more.tsv")
    inferred = Path("outputs/ita-por.tsv").read_text("utf-8")
    Path(BIDIX).write_bytes(Path("outputs", start).read_bytes())
    Path("once.dix").write_bytes(Path(BIDIX).read_bytes())
    (first,) = translations(Path("once.dix"), "lr", "matita<n><f><sg>")
    lexweave("run")
    assert Path("outputs/ita-por.tsv").read_text("utf-8").count("\n") == inferred.count("\n")
    lexweave("reject", "ita-por", "matita", first.partition("<")[0])
    lexweave("run")
    (second,) = translations(Path("outputs/ita-por.merged.dix"), "lr", "matita<n><f><sg>")
    assert {first, second} == {"livro<n><m><sg>", "boda<n><f><sg>"}


def test_a_project_files_corpus_and_pair_are_found_from_another_folder(lexweave, command, monkeypatch):
    translator(BIDIX, "ita", "por", "lr")
    Path("text.txt").write_text("case matite matita\ncanta\n")
    sources = "".join(f'[[source]]\npath = "{name}"\n' for name in command[1:4])
    Path("lexweave.toml").write_text(
        f'format = 1\npairs = ["ita-por"]\n{sources}[export]\nmerge_into = ["{BIDIX}"]\n'
        'monodix = { ita = "ita.dix" }\n'
        f'corpus = "text.txt"\ntop = 1\ntry_with = "{Path(BIDIX).with_suffix(".lr")}"\n'
    )
    project = Path.cwd()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    lexweave("run", "--project", project / "lexweave.toml")
    assert "cantare\t1\tcanta\tbeyond --top" in (project / "outputs/ita-por.unknown.tsv").read_text()
    assert (project / "outputs/ita-por.changes.tsv").exists()
