"""PARENT as a Hugging Face trainer's metric, and as a reward. It downloads a small model."""

import tempfile

import numpy
import torch
import transformers

from semgauge import parent

MODEL = "google/flan-t5-small"
ROWS = [
    {"mr": "name[Salt Cellar], type[cafe]", "references": ["The Salt Cellar is a cafe."]},
    {"mr": "name[Blue Door], type[pub], near[quay]", "references": ["Blue Door is a quay pub."]},
]

scorer = parent.Scorer(None, ROWS, bleu=True)
tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
model = transformers.AutoModelForSeq2SeqLM.from_pretrained(MODEL)
prompts = [f"Write a sentence about this place: {row['mr']}" for row in ROWS]


def compute_metrics(output):
    ids = numpy.where(output.predictions < 0, tokenizer.pad_token_id, output.predictions)
    return scorer.score(tokenizer.batch_decode(ids, skip_special_tokens=True)).scores


def parent_reward(completions, example, **_):
    return scorer.score(completions, example).f_scores.tolist()


with tempfile.TemporaryDirectory() as folder:
    trainer = transformers.Seq2SeqTrainer(
        model,
        transformers.Seq2SeqTrainingArguments(folder, predict_with_generate=True, report_to=[]),
        transformers.DataCollatorForSeq2Seq(tokenizer),
        compute_metrics=compute_metrics,
    )
    pairs = zip(prompts, ROWS, strict=True)
    print(trainer.evaluate([tokenizer(x, text_target=row["references"][0]) for x, row in pairs]))

# One step of REINFORCE, with four samples for each example.
torch.manual_seed(0)
inputs = tokenizer([x for x in prompts for _ in range(4)], padding=True, return_tensors="pt")
sampled = model.generate(**inputs, do_sample=True, max_new_tokens=20)[:, 1:].contiguous()
completions = tokenizer.batch_decode(sampled, skip_special_tokens=True)
rewards = torch.tensor(parent_reward(completions, [0] * 4 + [1] * 4)).view(2, 4)
advantages = (rewards - rewards.mean(dim=1, keepdim=True)).flatten()
chances = model(**inputs, labels=sampled).logits.log_softmax(-1).gather(-1, sampled[..., None])
loss = -(advantages * (chances[..., 0] * (sampled != tokenizer.pad_token_id)).sum(1)).mean()
loss.backward()
torch.optim.SGD(model.parameters(), lr=1e-3).step()
for completion, reward in zip(completions, rewards.flatten().tolist(), strict=True):
    print(f"{reward:.3f}  {completion}")
