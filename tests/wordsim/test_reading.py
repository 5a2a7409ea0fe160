"""Frames and data sets as people save them."""

import gzip
from contextlib import suppress

import numpy as np
import pytest
from scipy.io import savemat

from semgauge import InputError, wordsim
from semgauge.wordsim.reading import read_frame
from tests.generate import word_pairs, write_frame

TYPED = "cat;big dog;coord;0.5\ncat;é;random;-2.0\nx;y;random;\n"
RATED = "cat;big dog;1.5;0.5\ncat;é;7.0;-2.0\nx;y;0.0;\n"


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("cat,big dog,Coord,0.5\rcat,é,RANDOM-N,-2\rq,r,?,1\rx,y,random-j,NaN", TYPED),
        (
            "\ufeffcat\tbig dog\tcoord\t5e-1\r\n\r\ncat\té\trandom\t-2\r\nx\ty\trandom\t#N/A\r\n",
            TYPED,
        ),
        (
            "My measure, 2nd run;;;;\n;;;;\nt;r;type;sim;\n" + TYPED.replace("\n", ";\n;;;;\n"),
            TYPED,
        ),
        ("0;1;2;3\n" + TYPED, TYPED),
        ("a;b;human;ours\n;;(points);(cosine)\n" + RATED, RATED),
        (
            "Run\nScore,N,Relatum,Human,Target\n0.5,,big dog,1.5,cat\n-2,ok,é,7,cat\n,,y,0,x\n",
            RATED,
        ),
        (";0;1;2;3\n" + "".join(f"{3 * i};{x}\n" for i, x in enumerate(RATED.splitlines())), RATED),
        (",w1,w2,human,model\n0,cat,big dog,1.5,0.5\n1,cat,é,7,-2\n2,x,y,0,\n", RATED),
        ("".join(f"{i};{x}\n" for i, x in enumerate(TYPED.splitlines(), 1)), TYPED),
        ("sep=;\n" + "".join(f";{line}\n" for line in TYPED.splitlines()), TYPED),
        (" cat ; big dog ; 1,5 ; 0,5\ncat;é;7  ;\N{MINUS SIGN}2\nq;r;?;3\nx;y;0;", RATED),
        ('Word 1,Word 2,Human,Score\n"cat","big dog","1,5","0,5"\ncat,é,7,-2\nx,y,0,\n', RATED),
    ],
)
def test_frames_from_spreadsheets(write, text, same):
    assert read_frame(write("frame.csv", text)).to_csv().decode() == same


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,value\n0,old,new,1.58\n1,smart,clever,9.2\n",
        "old new 1.58\nsmart clever 9.2\n",
        "conc,SimLex999,word2,word1\n2.72,1.58,new,old\n1.75,9.2,clever,smart\n",
        "Word 1;Word 2;Avg of raters\nold;new;1.58\nsmart;clever;9.2\n",
        "word1\tword2\tPOS\tSimLex999\tconc\nold\tnew\tA\t1.58\t2.72\nsmart\tclever\tA\t9.2\t1.75\n",
        "word1,word2,mean,judges\nold,new,1.58,17\nsmart,clever,9.2,14\n",
        "word1,word2,std,mean\nold,new,0.3,1.58\nsmart,clever,0.7,9.2\n",
        "first,second,n_raters,human_sd,avg\nold,new,9,0.3,1.58\nsmart,clever,8,0.7,9.2\n",
        "word1,word2,human_sd,freq,relatedness\nold,new,0.3,9,1.58\nsmart,clever,0.7,8,9.2\n",
        "Word 1,Word 2,Human (mean),1,2\nold,new,1.58,1,2\nsmart,clever,9.2,9,10\n",
        "id,word_a,word_b,score\n1,old,new,1.58\n2,smart,clever,9.2\n",
        "1\told\tnew\t1.58\n2\tsmart\tclever\t9.2\n",
        "# Rated pairs\nword1,word2,score\nold,new,1.58\nsmart,clever,9.2\n",
    ],
)
def test_other_data_sets(write, text):
    rows = read_frame(write("pairs.txt", text), is_frame=False).rows()
    assert rows == [("old", "new", 1.58), ("smart", "clever", 9.2)]


@pytest.mark.parametrize("line", [1, 3])
@pytest.mark.parametrize(
    ("frame", "row", "cause"),
    [
        (TYPED, "a;b;cousin;1", "'cousin' is neither a human score nor a type"),
        (TYPED, "a;b;cousin;", "'cousin' is neither"),
        (TYPED, "a;b;related;", "'related' is neither"),
        (TYPED, "a;b;hypr;NaN", "'hypr' is neither"),
        (TYPED, "a;;b;hyper;1", "expected 4 fields, but found 5"),
        (TYPED, "a,b,hyper,1", "expected 4 fields, but found 1"),
        (TYPED, "a;b;3.5;1", "'3.5' is neither"),
        (TYPED, "a;b;coord;high", "expected a score, but found 'high'"),
        (TYPED, "a;b;coord", "expected 4 fields, but found 3"),
        (TYPED, "a;b;coord;0;5", "expected 4 fields, but found 5"),
        (TYPED, "a;;coord;1", "a word is missing"),
        (TYPED, "a;b;coord;1,234", "use one decimal mark"),
        (TYPED, 'a;"b;coord;1', "quote is not closed"),
        (RATED, "a;b;coord;1", "expected a human score, but found 'coord'"),
        (RATED, "a;b;;1", "the human score is missing"),
    ],
)
def test_a_malformed_row_is_named(write, frame, row, cause, line):
    rows = frame.splitlines()
    rows.insert(line - 1, row)
    with pytest.raises(InputError, match=f"frame.csv, line {line}: .*{cause}"):
        read_frame(write("frame.csv", "\n".join(rows)))


@pytest.mark.parametrize("text", ["", "target;relatum;type;score\n", "a;b;?;1\n"])
def test_a_frame_with_no_rows(write, text):
    with pytest.raises(InputError, match=r"no rows|every row"):
        read_frame(write("frame.csv", text))


def test_mat_frames(tmp_path, write):
    cells = [
        ["cat", "big dog", "coord", 0.5],
        ["cat", "é", "random", -2],
        ["x", "y", "random", np.nan],
    ]
    savemat(path := tmp_path / "own-frame.mat", {"FRAME": np.array(cells, object)})
    assert read_frame(path).to_csv().decode() == TYPED
    savemat(path, {"OTHER": [1, 2], "FRAME": np.array(cells, object)}, do_compression=True)
    zipped = write("own-frame.mat.gz", gzip.compress(path.read_bytes()))
    assert read_frame(zipped).to_csv().decode() == TYPED
    savemat(path, {"OTHER": 1})
    with pytest.raises(InputError, match="a variable FRAME"):
        read_frame(path)
    with pytest.raises(InputError, match="cannot read a MATLAB file"):
        read_frame(write("bad.mat", TYPED * 9))


def test_a_damaged_mat_file_crashes_nothing(tmp_path):
    savemat(path := tmp_path / "own.mat", {"FRAME": np.array([["cat", "dog", "", 0.5]], object)})
    whole = path.read_bytes()
    for place in range(124, len(whole)):
        for byte in (0, 14, 200):
            path.write_bytes(whole[:place] + bytes([byte]) + whole[place + 1 :])
            with suppress(InputError):
                read_frame(path)


def test_a_folders_frames_come_in_order_and_gaps_are_named(tmp_path):
    for name in ("a-frame.csv", "SN-Frame.CSV", "mc-frame.csv", "notes.csv", "._mc-frame.csv"):
        write_frame(tmp_path / name, word_pairs(30, 30, None))
    with pytest.warns(UserWarning, match="skipping|inflates") as caught:
        assert list(wordsim.score_files(tmp_path).frames) == ["mc", "sn", "a"]
    missing, short = (str(warning.message) for warning in caught)
    assert "has no rg-frame.csv, wordsim-frame.csv, bless-frame.csv" in missing
    assert "has 30 of the data set's 14,682 pairs" in short
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="there is no frame"):
        wordsim.score_files(tmp_path / "empty")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,,7\nc,d,1.5,7\ne,f,2.5,7", "line 1: the human score is missing"),
        ("a;b;\nc;d;1.5\ne;f;2", "line 1: the human score is missing"),
        ("w1;w2;sim\na;b;about 3\nc;d;1.5", "line 2: expected a human score"),
        ("big dog;b;n/a\nc;d;1.5\ne;f;2", "line 1: the human score is missing"),
        ("score,word1,word2\n1,a,b\n2,5,c,d", "line 3: expected 3 fields, but found 4"),
        ("w1,w2,freq,x\na,b,70,1.5\nc,d,9,2.5", "line 1: any of freq, x could be the human"),
        ("a,b,3,92\nc,d,1,5", "line 1: .* decimal comma"),
        ("a,b,3\nc,d,1,5\ne,f,2", "line 2: expected 3 fields"),
    ],
)
def test_a_data_sets_gold_is_not_guessed_at(write, text, message):
    with pytest.raises(InputError, match=message):
        read_frame(write("pairs.csv", text), is_frame=False)


def test_two_files_of_one_name_are_refused(tmp_path, write):
    write("m/own-frame.csv", RATED)
    write("m/own-frame.tsv", RATED)
    with pytest.raises(InputError, match=r"own-frame.tsv: this has the same name as .*frame.csv"):
        wordsim.score_files(tmp_path / "m")


def test_an_unanswered_data_set_gets_a_warning():
    with pytest.warns(UserWarning, match="no pair has an answer, not even 'a' and 'x'") as caught:
        wordsim.score({"a": [1, 0]}, [("a", "x", 1), ("a", "y", 2)])
    assert caught[0].filename == __file__


def test_text_vectors_with_a_bad_first_row_are_not_taken_for_binary(write):
    vectors = write("vectors.txt", "2 2\na 0,9 0,1\nb 0,2 0,7\n")
    with pytest.raises(InputError, match="line 2: expected a number, but found '0,9'"):
        wordsim.score(vectors, write("pairs.csv", "a,b,1\n"))
