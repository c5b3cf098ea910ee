import pytest
from PIL import Image

from retrieval.locations import DEMO_CHARACTERS
from tests.support import FIXTURES, records

MODEL = FIXTURES / "characters-v1.npz"


def test_export_train_and_read(run, folder, tmp_path, draw):
    model, query, blank = tmp_path / "model.npz", tmp_path / "query.png", tmp_path / "blank.png"
    Image.fromarray(255 - draw("X", 90)).save(query)
    Image.new("L", (20, 20)).save(blank)
    assert run("export", folder, tmp_path / "matrices").returncode == 0
    assert "18 samples of 3 classes" in run("train", tmp_path / "matrices", "--model", model).stdout
    done = run("read", blank, query, tmp_path / "matrices" / "1_0.txt", "--model", model, "--k", 3, "--json")
    failed, photo, matrix = records(done, 1)
    assert failed["query"] == str(blank) and "the image is blank" in failed["error"]
    assert (photo["query"], photo["label"], photo["votes"]) == (str(query), "京", {"京": 1})
    assert [each["label"] for each in photo["neighbours"]] == ["京"] * 3
    assert matrix["label"] == "A"


def test_a_picture_of_no_character_is_called_far(run, draw, tmp_path):
    Image.fromarray(draw("R", 60, weight=1)).save(tmp_path / "letter.png")
    Image.fromarray(draw("*", 90)).save(tmp_path / "star.png")
    words = ["read", tmp_path / "letter.png", tmp_path / "star.png", "--model", DEMO_CHARACTERS]
    assert [record["is_far"] for record in records(run(*words, "--json"))] == [False, True]
    assert ["far from every sample" in line for line in run(*words).stdout.splitlines()] == [False, True]


def test_plates_are_found_with_the_chosen_models(run, plates, tmp_path):
    Image.fromarray(plates[0][0]).save(tmp_path / "AB1_1.png")
    for words in (["read", tmp_path / "AB1_1.png", "--plate"], ["train", tmp_path, "--plates"]):
        model = MODEL if words[0] == "read" else tmp_path / "new.npz"
        done = run(*words, "--model", model, "--models", tmp_path)
        assert done.returncode == 1 and "expected one model" in done.stderr


def test_read_shows_the_vote(run, folder):
    query = next((folder / "A").iterdir())
    done = run("read", query, "--model", MODEL, "--features", "classic", "--k", 1)
    assert done.stdout == f"{query}: A  (100% of the vote; nearest: A 0.00)\n"


def test_evaluate_a_folder_and_a_model(run, folder):
    [record] = records(run("evaluate", folder, "--test-share", 0.33, "--json"))
    assert (record["accuracy"], record["tested"], record["confusions"]) == (1, 6, [])
    assert record["by_class"]["京"] == {"right": 2, "tested": 2}
    assert list(record["by_k"]) == [str(k) for k in range(1, 13)]
    assert "Accuracy 1.0000 at k = 5: 12 tested, 60 learnt." in run("evaluate", MODEL).stdout


def test_learn_from_a_gallery_and_read_a_plate(run, plates, tmp_path):
    for picture, text in plates[:6]:
        Image.fromarray(picture).save(tmp_path / f"{text}_1.png")
    done = run("train", tmp_path, "--plates", "--model", tmp_path / "model.npz")
    assert "6 of 6 photos" in done.stderr
    text = plates[0][1]
    done = run("read", tmp_path / f"{text}_1.png", "--plate", "--model", tmp_path / "model.npz", "--json")
    [record] = records(done)
    assert record["label"] == "".join(each["label"] for each in record["characters"]) == text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "{root}/empty", "--model", "{root}/new.npz"], "no character photos"),
        (["train", "{root}/one", "--model", "{root}/new.npz"], "at least two classes"),
        (["train", "{root}/one", "--model", "{root}/one/A/1.png"], "exists and is not a character model"),
        (["read", "{root}/one/A/1.png", "--model", str(MODEL), "--k", "99"], "number of samples, 72"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run, draw, tmp_path, words, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "one" / "A").mkdir(parents=True)
    Image.fromarray(draw("A")).save(tmp_path / "one" / "A" / "1.png")
    done = run(*(word.replace("{root}", str(tmp_path)) for word in words))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "new.npz").exists()
