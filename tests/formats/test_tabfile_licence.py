from lexweave.formats.registry import read_source


def test_a_tabfiles_licence_does_not_run_into_its_description(tmp_path):
    path = tmp_path / "eng-fra.txt"
    path.write_text("##name\tWords\n##copyright\tCC BY-SA 4.0\n##description\tEnglish words\ndog\tchien\n", "utf-8")
    assert read_source(path).credit.licence == "CC BY-SA 4.0"
