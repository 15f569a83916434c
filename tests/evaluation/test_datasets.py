import hashlib
import io
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from eval import datasets
from eval.datasets.catalogue import CORPORA, DATASETS, benchmark_download, corpus_downloads
from eval.datasets.download import Download
from funcsem.errors import FuncsemError

CONTENT = b"otter\tbadger\t8\n"


@pytest.fixture
def serve(tmp_path, monkeypatch, no_downloads):
    """Serve files on loopback, as a Download whose addresses are tried in the order given."""
    site = tmp_path / "site"
    site.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def download(*copies, right=CONTENT):
        for number, content in enumerate(copies):
            if content is not None:
                (site / str(number)).write_bytes(content)
        addresses = [f"http://127.0.0.1:{server.server_port}/{n}" for n in range(len(copies))]
        monkeypatch.delenv("FUNCSEM_OFFLINE", raising=False)
        return Download("benchmarks/set/file", hashlib.sha256(right).hexdigest(), tuple(addresses))

    yield download
    server.shutdown()
    server.server_close()


def test_the_first_good_address_is_used_and_then_the_cache(serve, monkeypatch, capfd):
    download = serve(None, b"altered", CONTENT, CONTENT)
    assert download.retrieve().read_bytes() == CONTENT
    assert capfd.readouterr().err.count("GET /") == 3
    monkeypatch.setenv("FUNCSEM_OFFLINE", "1")
    assert download.retrieve().read_bytes() == CONTENT


def test_a_damaged_cache_is_downloaded_again(serve):
    download = serve(CONTENT)
    download.retrieve().write_bytes(b"otter")
    assert download.retrieve().read_bytes() == CONTENT


def test_a_wrong_checksum_leaves_nothing_behind(serve):
    download = serve(None, b"altered")
    with pytest.raises(FuncsemError, match=r"answered 404; .*wrong checksum"):
        download.retrieve()
    assert not list(download.cached.parent.iterdir())


def test_an_archive_cannot_write_outside_the_cache(serve, monkeypatch, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("../../../SimLex-999.txt", CONTENT)
    download = serve(packed.getvalue(), right=packed.getvalue())
    monkeypatch.setattr(datasets, "benchmark_download", lambda _: download)
    path = datasets.fetch("simlex")
    assert path.read_bytes() == CONTENT
    assert path.resolve().is_relative_to((tmp_path / "cache").resolve())


def test_the_users_copy_is_taken_as_it_is(put_data):
    path = put_data("simlex999/SimLex-999.txt", "anything")
    assert datasets.fetch("simlex") == path


def test_offline_it_says_what_to_get_and_where_to_put_it(cli, put_data, tmp_path):
    message = cli("data", "simlex", ok=False).stderr
    assert message.index("https://fh295.github.io/SimLex-999.zip") < message.index("githubuser")
    assert str(tmp_path / "data/benchmarks/simlex999/SimLex-999.zip") in message


def test_data_lists_places_and_terms(cli, put_data):
    put_data("men/MEN_dataset_lemma_form.dev", "anything")
    lines = [line.split() for line in cli("data").stdout.splitlines() if "CC BY 2.0" in line]
    assert [line[:2] for line in lines] == [["men-dev", "FUNCSEM_DATA"], ["men-test", "absent"]]


def test_every_file_has_a_checksum_and_an_address():
    downloads = [benchmark_download(dataset) for dataset in DATASETS.values()]
    downloads += [download for name in CORPORA for download in corpus_downloads(name)]
    assert all(len(download.sha256) == 64 and download.addresses for download in downloads)


@pytest.mark.parametrize("name", ["simlex", "wordsim", "mcrae-norms"])
def test_the_real_archives_match_and_unpack(published, monkeypatch, name):
    monkeypatch.delenv("FUNCSEM_DATA")
    download = benchmark_download(DATASETS[name])
    if not (original := published.parent / download.name).exists():
        pytest.skip("the archive is not at hand")
    download.cached.parent.mkdir(parents=True)
    download.cached.write_bytes(original.read_bytes())
    assert datasets.fetch(name).read_bytes() == (published / DATASETS[name].file).read_bytes()
