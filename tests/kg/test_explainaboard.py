"""ExplainaBoard's Python interface, as its manual calls it."""

import io
import json

import pytest

from semgauge import InputError, kg
from semgauge.kg import HitsConfig, MeanRankConfig, MeanReciprocalRankConfig
from tests.places import CASES, EXAMPLES

TASK = kg.TaskType.kg_link_tail_prediction
PROCESSOR = kg.get_processor_class(TASK)()


def report_of(path):
    data = kg.get_loader_class(TASK)(path, path).load()
    return PROCESSOR.process(metadata={}, sys_output=data.samples)


def test_a_report_with_everything_set(tmp_path):
    path = CASES / "kg" / "spec_custom_features.json"
    data = kg.get_custom_dataset_loader(TASK, path, path).load()
    metadata = {
        "task_name": TASK.value,
        "dataset_name": "any name",
        "system_details": {"lr": 0.1},
        "custom_features": data.metadata.custom_features,
        "metric_configs": [
            HitsConfig(name="Top1", hits_k=1),
            MeanReciprocalRankConfig(name="MRR"),
            MeanRankConfig(name="MR"),
        ],
        "sort_by": "performance_value",
        "sort_by_metric": "MR",
        "sort_ascending": False,
    }
    report = PROCESSOR.process(metadata, data.samples)
    assert report.scores == {"Top1": 0.5, "MRR": 0.75, "MR": 1.5}
    assert [bucket.key for bucket in report.buckets["rel_type"]] == ["q", "p"]
    report.write_to_directory(tmp_path)
    saved = json.loads((tmp_path / "system_analysis.json").read_text())
    assert (saved["task_name"], saved["dataset_name"]) == ("kg-link-tail-prediction", "any name")
    assert saved["system_details"] == {"lr": 0.1}
    assert saved["analysis_levels"][0]["metric_configs"]["Top1"]["hits_k"] == 1


@pytest.mark.parametrize(
    "metadata", [{"metric_configs": {"Hits4": HitsConfig(hits_k=4)}}, {"metric_names": ["Hits4"]}]
)
def test_other_ways_to_name_metrics(metadata):
    data = kg.get_loader_class(TASK)(None, CASES / "kg" / "pair_a.json").load()
    assert PROCESSOR.process(metadata, data.samples).scores == {"Hits4": 2 / 3}


def test_the_loader_joins_and_checks_the_two_files(write):
    gold = CASES / "kg" / "reordered.gold.json"
    data = kg.get_loader_class(TASK)(
        gold, write("out", '[{"true_rank": 1}, {"true_rank": 3}]')
    ).load()
    assert (len(data), list(data)) == (2, data.samples)
    keys = "id", "true_head", "true_link", "true_tail", "true_rank"
    assert [data[1][key] for key in keys] == ["1", "c", "r2", "d", 3]
    with pytest.raises(InputError, match=r"reordered\.json, row 1"):
        kg.get_loader_class(TASK)(gold, CASES / "kg" / "reordered.json").load()
    with pytest.raises(InputError, match="the only task"):
        kg.get_loader_class("summarization")


def test_meta_analyses():
    a, b = (report_of(EXAMPLES / "kg" / f"{name}.json") for name in ("frequency", "neighbours"))
    count = sum(map(len, a.buckets.values()))
    flips = kg.RankFlippingMetaAnalysis(model1_report=a, model2_report=b).run_meta_analysis()
    assert {name: sum(counts.values()) for name, counts in flips.items()} == dict.fromkeys(
        a.scores, count
    )
    ranking = kg.RankingMetaAnalysis(model_reports={"a": a, "b": b, "again": b})
    buckets = ranking.run_meta_analysis()
    assert len(buckets) == count
    assert {"feature_name", "bucket_interval", "bucket_name", "bucket_size"} < buckets[0].keys()
    assert buckets[1]["MR_model_ranking"] == buckets[1]["MRR_model_ranking"] == [2, 0, 0]
    table = ranking.get_ranking_table("Hits5")
    assert (table.shape, table.columns[-1]) == ((3, count + 1), "overall")
    assert table["overall"].to_dict() == {"a": 3, "b": 1, "again": 1}


def test_a_script_reads_the_report_as_objects(capsys):
    path, json_type = CASES / "kg" / "pair_a.json", kg.FileType.json
    local = kg.Source.local_filesystem
    data = kg.get_loader_class(TASK)(path, path, local, local, json_type, json_type).load()
    loader = kg.get_custom_dataset_loader(
        TASK, path, path, dataset_file_type=json_type, output_file_type=json_type
    )
    assert loader.load() == data
    report = PROCESSOR.process({}, data, skip_failed_analyses=True, use_cache=False)
    mrr = report.results.overall["example"]["MRR"]
    assert mrr.get_value(kg.Score, "score").value == report.mrr
    assert mrr.get_value(kg.ConfidenceInterval, "score_ci").low == report.overall["MRR"].low
    with pytest.raises(ValueError, match="no Score named 'score_ci'"):
        mrr.get_value(kg.Score, "score_ci")
    links = report.results.analyses[0]
    assert links.name == "true_link"
    assert [x.bucket_name for x in links.details.bucket_performances] == ["r1", "r2", "r3"]
    report.print_as_json()
    report.print_as_json(file=(text := io.StringIO()))
    assert json.loads(capsys.readouterr().out) == json.loads(text.getvalue()) == report.to_report()


def test_a_report_replaces_a_file_only_if_told_to(write):
    report, path = report_of(CASES / "kg" / "pair_a.json"), write("system_analysis.json", "mine")
    with pytest.raises(RuntimeError, match="overwrite=True"):
        report.write_to_directory(path.parent)
    assert path.read_text() == "mine"
    report.write_to_directory(path.parent, overwrite=True)
    assert json.loads(path.read_text()) == report.to_report()
