"""A small Arabic lexicon with English glosses, and the Chinese dictionary that is inferred for it."""

import threading

import pytest

from lexweave.project.context import Context, locate
from lexweave.project.pairs import named_pair
from lexweave.project.plan import Plan, sources_under
from lexweave.review.prepare import Builds, Corpus
from lexweave.review.server import ReviewServer
from lexweave.review.session import Review
from lexweave.store.workspace import Workspace
from lexweave.workflow.run import run
from review_entries import defined, field  # noqa: F401
from small_projects import word

LEXICON = [
    ("مصرف", "bank", "1", "مؤسسة تحفظ المال وتقرضه"),
    ("مصرف", "drain", "2", "قناة لتصريف الماء (الزائد)"),
    ("كتاب", "book", "1", ""),
    ("يتيم", "orphan", "1", ""),
    ("cœur", "heart", "1", ""),
    ("l’eau", "water", "1", ""),
    ("&lt;x=alert(1)>", "script", "1", "<img src=x onerror=alert(2)>"),
    *((word("ara", meaning), word("eng", meaning), "1", "") for meaning in range(150)),
]
PIVOT = [
    *(("bank", target) for target in ("银行", "岸", "堤")),
    *(("drain", target) for target in ("排水沟", "下水道")),
    *(("book", target) for target in ("书", "预订")),
    ("heart", "心"),
    ("water", "水"),
    ("script", "脚本"),
    *((word("eng", meaning), chr(0x5200 + meaning) + end) for meaning in range(150) for end in "子头"),
]


@pytest.fixture(scope="session")
def lexicon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lexicon")
    tables = {
        "ara-eng.tsv": [("source", "target", "sense", "definition"), *LEXICON],
        "eng-zho.tsv": [("source", "target"), *PIVOT],
    }
    for name, rows in tables.items():
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    run(Plan(sources_under([folder / name for name in tables]), ("ara-zho",)), Workspace(folder / "outputs"))
    return Workspace(folder / "outputs")


@pytest.fixture
def serve(lexicon, tmp_path):
    """Starts a server, perhaps with a corpus. All of a test's servers share its file of verdicts."""
    servers = []

    def start(corpus=None, pair="ara-zho"):
        context = Context(lexicon, tmp_path / "verdicts.tsv") if pair == "ara-zho" else locate()
        servers.append(ReviewServer(Review(Builds(context, named_pair(pair), corpus and Corpus(corpus)))))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return servers[-1]

    yield start
    for running in servers:
        running.shutdown()


@pytest.fixture
def server(serve):
    return serve()
