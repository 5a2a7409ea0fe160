"""The tokenisers against sacreBLEU's own, and the choice between raw and prepared text."""

import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU
from sacremoses import MosesDetokenizer

from semgauge import InputError, parent
from semgauge._kernels.parent import Column, Tables
from semgauge.parent import moses
from semgauge.parent.tokenisers import named_tokeniser

NAMES = ("13a", "intl", "zh", "char")
PEERS = {name: BLEU(tokenize=name).tokenizer for name in NAMES}
PIECES = [
    *"  \t\n..,,--11aZ_\"'&;<>$£(\xa0ÉΣİȺ中。—٣\u0301😀",
    "&amp;",
    "&LT;",
    "<skipped>",
    "x" * 15,
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def expected(name, text):
    return PEERS[name](unicodedata.normalize("NFC", text).strip().lower()).split()


def tokens(name, text):
    column = Column(named_tokeniser(name), None, (), True)
    column.add_texts([text])
    return column.tokens(0)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=400)
@given(text=TEXTS)
def test_a_text_gets_sacrebleus_tokens(name, text):
    assert tokens(name, text) == expected(name, text)
    assert tokens(name, text.split()) == expected(name, " ".join(text.split()))


@pytest.mark.parametrize("name", NAMES)
def test_every_character_is_of_sacrebleus_kind(name):
    known = (x for x in map(chr, range(0x21, 0x21000)) if unicodedata.category(x)[0] != "C")
    characters = [x for x in known if unicodedata.category(x) != "Lo" or ord(x) % 256 in (0, 255)]
    for start in range(0, len(characters), 5000):
        text = " ".join(f"a{x}b 1.{x}" for x in characters[start : start + 5000])
        assert tokens(name, text) == expected(name, text)


@pytest.mark.parametrize("name", NAMES)
@given(text=TEXTS.map(lambda text: " ".join(f"{text} x".split())), quote=st.sampled_from(["", '"']))
def test_a_member_loses_its_underscores_and_outer_quotes(name, text, quote):
    tables = Tables(named_tokeniser(name), None, (), True)
    tables.add_tables([[("key", f"{quote}{text}{quote}")]])
    assert tables.tokens(0) == expected(name, text.replace("_", " "))


def test_every_text_is_put_into_nfc():
    marks = [x for x in map(chr, range(0x80, sys.maxunicode + 1)) if unicodedata.combining(x)]
    changing = [x for x in map(chr, range(0x80, 0x30000)) if unicodedata.normalize("NFD", x) != x]
    words = [f"a\u0345{x}" for x in marks] + [f"a{x}" for x in changing]
    words += [unicodedata.normalize("NFD", x) for x in changing]
    column = Column()
    column.add_texts(words + [[word] for word in words])
    for index, word in enumerate(words):
        composed = unicodedata.normalize("NFC", word)
        assert (column.tokens(index), column.tokens(len(words) + index)) == (
            composed.split(),
            [composed],
        )


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"'\"`„“£$(.,%¿中文\u2013é1s@", "'s", "'n'", "\"'", "&apos;", "@-@"]))
)
def test_moses_is_spared_only_where_it_changes_no_token(words):
    whole = MosesDetokenizer("en").detokenize(words)
    assert expected("13a", moses.detokenised(" ".join(words))) == expected("13a", whole)


def test_totto_detokenises_all_but_the_outer_words_of_a_cell():
    table = [("a", "£ 500"), ("b", "fee £ 500 paid"), ("c", "Rock 'n' Roll")]
    why = parent.explain("a fee £ 500", "it 's £ 5", table, convention="totto")
    assert (why.tokens, why.references[0].tokens) == (["a", "fee", "£500"], ["it's", "£5"])
    values = [" ".join(entry[1]) for entry, _ in why.entries]
    assert values == ["£ 500", "fee £500 paid", "rock'n' roll"]


def chosen(prediction, reference, value, **options):
    result = parent.score([prediction], [reference], [{"key": value}], **options)
    return result.signature.rpartition("tokenize:")[2]


@pytest.mark.parametrize(
    ("prediction", "reference", "value", "name"),
    [
        ("the pub .", "a pub .", "pub", "none"),
        ("The Pub .", "A Pub .", "Pub", "none"),
        ("UNK -LRB- pub -RRB- .", "a pub , jr.", "old_pub", "none"),
        ("", "The Pub .", "1891", "none"),
        ("born in the u.s.", "a pub .", "pub Эрнесто bar", "none"),
        ("アレクサンドロス は 王 だ 。", "王 だ 。", "王", "none"),
        ("he plays for .", "he plays in primera a.", "pub", "none"),
        ("he is john doe jr.", "he runs acme inc.", "pub", "none"),
        ("the pub.", "a pub .", "pub", "13a"),
        ("a cup of zinc.", "a pub .", "pub", "13a"),
        ("it is no.", "a pub .", "pub", "13a"),
        ("the pub .", 'he said "pub!"', "pub", "13a"),
        ("The pub .", "a pub .", "pub", "13a"),
        ("the pub .", "a pub .", "Pub", "13a"),
        ("Это паб .", "это паб .", "паб", "13a"),
        ("The Old Pub .", "An Old Pub .", "Old_Pub", "13a"),
        ("The Old_Pub .", "An Old_Pub .", "Old_Pub", "none"),
        ("灯塔位于北湾。", "灯塔 位于 北湾 。", "北湾", "zh"),
        ("灯塔 位于 北湾 。", "灯塔 位于 北湾 。", "北湾", "none"),
    ],
)
def test_auto(prediction, reference, value, name):
    assert chosen(prediction, reference, value) == name


def test_letter_case_says_nothing_where_the_convention_lowers_it():
    assert chosen("The pub .", "a pub .", "pub", convention="google") == "none"


@pytest.mark.parametrize("text", ["灯台は北の湾にあります。", "ประภาคารตั้งอยู่ที่อ่าวทางเหนือ"])
def test_other_scripts_without_spaces_need_a_choice(text):
    with pytest.raises(InputError, match="--tokenize char"):
        chosen(text, text, "x")
    assert chosen(text, text, "x", tokenize="char") == "char"


def test_one_choice_holds_for_all_systems_and_is_announced(write, caplog, tiny_blocks):
    prepared = write("prepared", "it is a pub .\n" * 300)
    late = write("late", "it is a pub .\n" * 200 + "It is a pub.\n" * 100)
    raw = write("raw", "It is a pub.\n" * 300)
    gold = prepared, write("tables", '{"type": "pub"}\n' * 300)
    assert parent.score_files(late, *gold).signature.endswith("tokenize:none")
    assert not caplog.messages
    results = parent.score_systems([prepared, raw], *gold)
    assert results["raw"].to_dict() == results["prepared"].to_dict()
    [line] = caplog.messages
    assert "13a, since the predictions of system 2 have punctuation" in line


def test_a_function_gets_each_text_and_member():
    seen = []

    def letters(text):
        seen.append(text)
        return [ord(letter) for letter in text]

    result = parent.score([["a", "B"]], ["a B"], [{"k": '"a_B"'}], tokenize=letters, max_order=3)
    assert (seen, result.precision) == (["a B"] * 3, 1)
    assert result.signature.endswith("tokenize:user-letters")
    with pytest.raises(InputError, match="tokenize must return a list"):
        parent.score(["a"], ["a"], [{"k": "a"}], tokenize=lambda text: {"input_ids": [1]})


def test_a_table_token_is_split_at_plain_spaces_alone():
    table = {"jobs": ["rock singer", "a long name of a film actor", "x\xa0y", "é é"]}
    [(entry, _)] = parent.explain("a", "a", table).entries
    assert entry[1] == [
        *["rock", "singer", "a", "long", "name", "of", "a", "film", "actor"],
        "x\xa0y",
        "é",
        "é",
    ]
