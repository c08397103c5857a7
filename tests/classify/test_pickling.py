import pickle

import pytest

from es_smoke import Classifier, Note, Settings, training
from es_smoke.cluster.connection import Cluster
from es_smoke.errors import EngineError, UsageError
from es_smoke.search.elasticsearch import ElasticsearchEngine

NOTES = [Note("Quit smoking on 03/04/2024.", date="2024-09-01"), "Denies tobacco.", "Knee pain."]
SECRETS = [{"api_key": "s3cret"}, {"username": "ann", "password": "s3cret"}, {"url": "http://ann:s3cret@127.0.0.1:9"}]


def pickled_for_a_cluster(**secret):
    cluster = Cluster(Settings(**{"url": "http://127.0.0.1:9"} | secret))
    return pickle.dumps(Classifier(engine=ElasticsearchEngine(cluster, "pinned", training.starter_version().manifest)))


def test_a_copy_gives_the_same_results(classifier):
    original = Classifier(engine=classifier.engine, k=3, date_order="day-first")
    assert list(pickle.loads(pickle.dumps(original)).classify(NOTES)) == list(original.classify(NOTES))


def test_another_release_refuses_it(classifier, monkeypatch):
    pickled = pickle.dumps(classifier)
    monkeypatch.setattr("es_smoke.classify.model.ANSWERS_REVISION", 0)
    with pytest.raises(EngineError, match="Another release"):
        pickle.loads(pickled)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_pickle_holds_no_secret_and_says_which_it_needs(secret):
    pickled = pickled_for_a_cluster(**secret)
    assert b"s3cret" not in pickled
    with pytest.raises(UsageError, match=r"Set ES_SMOKE_(API_KEY|PASSWORD) where"):
        pickle.loads(pickled)


def test_the_secret_comes_from_the_process_that_loads_it(monkeypatch):
    pickled = pickled_for_a_cluster(api_key="s3cret")
    monkeypatch.setenv("ES_SMOKE_API_KEY", "another")
    monkeypatch.setenv("ES_SMOKE_URL", "http://127.0.0.1:10")
    with pickle.loads(pickled) as copy:
        settings = copy.engine._cluster.settings
    assert (settings.url, settings.api_key.get_secret_value()) == ("http://127.0.0.1:9", "another")


@pytest.mark.server
def test_a_copy_keeps_its_version_when_another_goes_live(new_store):
    store = new_store()
    original = Classifier(engine=store.publish(training.train([], "paper").version))
    pickled = pickle.dumps(original)
    store.publish(training.train([Note("Smokes kippers.", label="NON-SMOKER")], "paper").version)
    with pickle.loads(pickled) as copy:
        assert copy.engine.description == original.engine.description != store.open().description
        assert list(copy.classify(NOTES)) == list(original.classify(NOTES))
