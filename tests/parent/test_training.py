"""What training loops bring: n-best lists, chats, token ids, and tables with no references."""

import pickle

import numpy as np
import pytest

from semgauge import InputError, parent
from tests.generate import parent_examples
from tests.parent import twin
from tests.parent.rows import assert_close, rows

PREDICTIONS, REFERENCES, TABLES = parent_examples(3, references=2, entries=3, length=8)
TEXTS = [" ".join(tokens) for tokens in PREDICTIONS]
SCORER = parent.Scorer(REFERENCES, TABLES)


def chat(text):
    return [{"role": "user", "content": "describe it"}, {"role": "assistant", "content": text}]


@pytest.mark.parametrize("shape", [str, str.split, chat, lambda text: chat(text)[1:]])
def test_n_best_lists_follow_one_another(shape):
    a, b, c = map(shape, TEXTS)
    flat = rows(SCORER.score([TEXTS[0], TEXTS[1], TEXTS[2]], [0, 0, 2]))
    assert_close(rows(SCORER.score([[a, b], [], [c]])), flat)
    assert_close(rows(SCORER.score([[a, b], [c]], [0, 2])), flat)
    assert_close(rows(SCORER.score([a, b, c], [0, 0, 2])), flat)


def test_the_assistants_last_message_counts():
    parts = [{"role": "assistant", "content": [{"type": "text", "text": TEXTS[2]}]}]
    chats = [
        chat("no") + chat(TEXTS[0]),
        [*chat(TEXTS[1]), {"role": "tool", "content": "x"}],
        parts,
    ]
    assert_close(rows(parent.score(chats, REFERENCES, TABLES)), rows(SCORER.score(TEXTS)))
    with pytest.raises(InputError, match="no message from the assistant"):
        SCORER.score([chat("a")[:1]], 0)


def test_the_table_alone():
    scorer = pickle.loads(pickle.dumps(parent.Scorer(None, TABLES)))
    result = scorer.score(TEXTS)
    unrelated = zip(PREDICTIONS, [["?"]] * 3, TABLES, strict=True)
    assert_close(rows(result), [twin.score_reference(*x, lambda_weight=1) for x in unrelated])
    assert "references:unused" in result.signature
    assert scorer.explain(TEXTS[0], 0)[:3] == tuple(rows(result)[0])
    with pytest.raises(InputError, match="BLEU needs references"):
        parent.Scorer(None, TABLES, bleu=True)


@pytest.mark.parametrize("options", [{}, {"convention": "google"}, {"mention_fn": twin.lcs_share}])
def test_pairwise(options):
    matrix = parent.pairwise(TEXTS * 40, TABLES[0], **options)
    each = [[parent.score([a], [b], TABLES[:1], **options).f1 for b in TEXTS] for a in TEXTS]
    assert_close(matrix, np.tile(each, (40, 40)))


def test_an_empty_candidate_is_never_picked():
    assert not parent.pairwise(["", *TEXTS], TABLES[0])[0].any()


def test_a_scorer_keeps_the_tokeniser_of_its_gold_side():
    scorer = parent.Scorer(["It is a Pub."], ["type[Pub]"])
    for same in (scorer, pickle.loads(pickle.dumps(scorer))):
        assert same.score(["it is a pub .", "It is a Pub."], 0).precisions.tolist() == [1, 1]
    with pytest.raises(InputError, match="tokenize='13a'"):
        (prepared := parent.Scorer(["it is a pub ."], ["type[pub]"])).score(["it is a pub."])
    assert prepared.score(["it is a pub ."]).precision == 1
    assert prepared.score(["it is a pub."]).precision < 1
    as_it_is = parent.Scorer(["it is a pub ."], ["type[pub]"], tokenize="none")
    assert as_it_is.score(["it is a pub."]).precision < 1


def test_padding_is_dropped_only_as_the_caller_says():
    gold = np.array([[7, 12, 5, 31, 9, -100]]), [[([1], [31])]]
    right = parent.score([[7, 12, 5, 31]], [[7, 12, 5, 31, 9]], gold[1]).f1
    batch = np.array([[7, 12, 5, 31, 0, 0]])
    assert parent.score(batch, *gold, ignore_tokens=[0, None]).f1 == right
    assert parent.score(batch, *gold, ignore_tokens=[]).f1 < right
    assert parent.Scorer(*gold, ignore_tokens=0).score(np.array([[batch[0]] * 2])).f1 == right
    with pytest.raises(InputError, match=r"predictions: .*ignore_tokens"):
        parent.score(batch, gold[0].tolist(), gold[1])
    texts = ["<pad> It is a pub.</s>"], ["It is a pub."], ["type[pub]"]
    assert parent.score(*texts, ignore_tokens=["<pad>", "</s>"]).precision == 1


@pytest.mark.parametrize(
    ("prediction", "reference", "value"),
    [([7, 9], "a pub", "pub"), ("a pub", [7, 9], [9]), ([7, 9], [7, 9], "pub")],
)
def test_ids_against_text_are_refused(prediction, reference, value):
    with pytest.raises(InputError, match="token ids"):
        parent.score([prediction], [reference], [{"type": value}])
    with pytest.raises(InputError, match="token ids"):
        parent.Scorer([reference], [{"type": value}]).score([prediction])


@pytest.mark.parametrize(
    "lists",
    [
        [np.array(TEXTS), np.array(TEXTS[:2])],
        [TEXTS, ["", TEXTS[1], ""]],
        [TEXTS, ["pub", TEXTS[1], "pub"]],
        [[TEXTS[0]], TEXTS[1]],
    ],
)
def test_awkward_n_best_lists_are_not_taken_for_tokens(lists):
    lists, given = [[x] if isinstance(x, str) else list(x) for x in lists], lists
    flat = SCORER.score([*lists[0], *lists[1]], [0] * len(lists[0]) + [1] * len(lists[1]))
    assert_close(rows(SCORER.score(given, [0, 1])), rows(flat))


def test_chinese_sentences_in_lists_are_not_taken_for_tokens():
    texts, table = ["青石灯塔位于北湾。", "北湾有一座青石灯塔。"], {"名称": "青石灯塔"}
    assert parent.Scorer([texts], [table]).score([texts]).precisions.tolist() == [1, 1]


@pytest.mark.parametrize("convention", ["kaijuml", "google"])
@pytest.mark.parametrize("table", ["name[Blue Door]", {"tripleset": [["Blue", "is", "Door"]]}])
def test_records_with_no_references_take_raw_text(table, convention):
    assert parent.Scorer(None, [table], convention=convention).score(["Blue Door."]).recall == 1


def test_the_rows_of_a_padded_batch_need_their_padding_named():
    batch, gold = list(np.array([[7, 9, 0, 0], [7, 9, 5, 3]])), ([[7, 9]] * 2, [{"k": [9]}] * 2)
    with pytest.raises(InputError, match="ignore_tokens"):
        parent.score(batch, *gold)
    assert parent.score(batch, *gold, ignore_tokens=[np.array(0)], max_order=2).precisions[0] == 1
