"""Faults, against a loopback server that misbehaves on request."""

import threading
import traceback

import openai
import pytest

from topiclabel_plugins import LLM, LabelWarning, label_clusters

KEY = "sk-not-a-real-key"


@pytest.fixture
def run(clusters, server, good):
    server.reply = good

    def label(model="m", **options):
        return label_clusters(*clusters, method=LLM(model, **{"base_url": server.url} | options))

    return label


def error(status, message="", code=None):
    return status, {"error": {"message": message, "code": code}}


def test_a_rerun_is_free_and_identical(run, server):
    first = run()
    server.reply = lambda *_: error(500)
    assert run(api_key="another") == first
    assert len(server.seen) == 3


@pytest.mark.parametrize(
    "change", [{"model": "other"}, {"options": {"temperature": 1}}, {"cache": False}]
)
def test_other_settings_are_asked_afresh(run, server, change):
    run()
    run(**change)
    assert len(server.seen) == 6


def test_a_damaged_answer_is_asked_again(run, server, tmp_path):
    first = run(cache=tmp_path / "answers")
    next((tmp_path / "answers").iterdir()).write_bytes(b'"Spa\xff')
    assert run(cache=tmp_path / "answers") == first
    assert len(server.seen) == 4


def test_requests_run_side_by_side(run, server, good):
    both = threading.Barrier(2, timeout=20)

    def reply(prompt, body):
        if len(server.seen) > 1:
            both.wait()
        return good(prompt)

    server.reply = reply
    assert run(retries=0)["sport"] == "Cricket"
    assert not both.broken


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_passing_failure_is_retried(run, server, good, status):
    server.reply = lambda prompt, _: error(status) if len(server.seen) < 3 else good(prompt)
    assert run()["space"] == "Space flight"
    assert len(server.seen) == 5


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (401, openai.AuthenticationError),
        (403, openai.PermissionDeniedError),
        (404, openai.NotFoundError),
        (429, openai.RateLimitError),
    ],
)
def test_a_refusal_is_raised_as_it_is_without_the_key(run, server, status, kind):
    server.reply = lambda *_: error(status, f"Refused {KEY} today")
    with pytest.raises(kind, match=r"Refused \*\*\* today") as caught:
        run(api_key=KEY, retries=0)
    assert len(server.seen) == 1
    shown = [*traceback.format_exception(caught.value), repr(caught.value), str(caught.value.body)]
    assert KEY not in "".join(shown)


def test_answers_before_a_quota_error_are_kept(run, server, good):
    server.reply = lambda prompt, _: error(429) if "cricket" in prompt[:200] else good(prompt)
    with pytest.raises(openai.RateLimitError):
        run(retries=0)
    server.reply = good
    server.seen.clear()
    run()
    assert len(server.seen) == 1


@pytest.mark.parametrize("failure", [error(500), (200, b"<html>"), (200, {"choices": []}), None])
def test_one_topic_that_fails_falls_back_and_is_asked_next_time(run, server, good, failure):
    release = threading.Event()

    def reply(prompt, body):
        if good(prompt) != "Cricket":
            return good(prompt)
        return failure or release.wait()

    server.reply = reply
    with pytest.warns(LabelWarning, match="did not answer"):
        labels = run(timeout=1, retries=0)
    release.set()
    assert "fell back" in labels.explain("sport").reason
    assert labels["space"] == "Space flight"
    server.reply = good
    assert run()["sport"] == "Cricket"


def test_a_server_that_is_down_is_an_error(run, server):
    server.shutdown()
    server.server_close()
    with pytest.raises(ConnectionError, match="could not be reached"):
        run(retries=0)


def test_settings_that_a_reasoning_model_refuses_are_dropped(run, server, good):
    def reply(prompt, body):
        refused = [name for name in ("max_tokens", "temperature") if name in body]
        return error(400, f"Unsupported parameter: '{refused[0]}'") if refused else good(prompt)

    server.reply = reply
    assert run()["space"] == "Space flight"
    assert len(server.seen) == 5
    with pytest.raises(openai.BadRequestError):
        run(options={"temperature": 0.5})


def test_a_model_that_thinks_is_given_room(run, server, good):
    cut = {"choices": [{"message": {"content": "<think>Well"}, "finish_reason": "length"}]}
    server.reply = lambda prompt, body: (200, cut) if body["max_tokens"] < 999 else good(prompt)
    assert run()["space"] == "Space flight"
    assert len(server.seen) == 4


def test_the_openai_account_does_not_go_to_another_server(run, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    run()
    assert not any(KEY in str(request["headers"]) for request in server.seen)


def test_the_environment_can_name_both_server_and_key(run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(ValueError, match="no key"):
        run(base_url=None)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    run(base_url=None)
    assert server.seen[0]["headers"]["Authorization"] == f"Bearer {KEY}"


def test_a_client_of_the_users_own_is_used(run, server):
    client = openai.OpenAI(base_url=server.url, api_key=KEY, default_headers={"X-Team": "a"})
    assert run(base_url=None, client=client)["sport"] == "Cricket"
    assert server.seen[0]["headers"]["X-Team"] == "a"


def test_no_file_holds_the_key_the_address_or_a_prompt(run, server, tmp_path):
    labels = run(api_key=KEY, base_url=f"{server.url}?token={KEY}")
    assert server.seen[0]["path"] == f"/v1/chat/completions?token={KEY}"
    labels.save(tmp_path / "labels.json")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 4
    for secret in (KEY, "127.0.0.1", "Top words"):
        assert not any(secret in path.read_text("utf-8") for path in files)
