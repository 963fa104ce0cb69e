task: showdown
class: !function showdown.integrations.lm_eval._harness.Exam
custom_dataset: !function showdown.integrations.lm_eval._task.questions
test_split: test
output_type: generate_until
num_fewshot: 0
description: "{{system}}"
doc_to_text: prompt
doc_to_target: best
generation_kwargs:
  until: [] # by default the harness stops at an empty line, which would cut off many answers
process_results: !function showdown.integrations.lm_eval._task.graded
metric_list:
  - metric: ev_loss
    aggregation: mean
    higher_is_better: false
  - metric: ev_loss_low
    aggregation: !function showdown.integrations.lm_eval._task.low_end
    higher_is_better: false
  - metric: ev_loss_high
    aggregation: !function showdown.integrations.lm_eval._task.high_end
    higher_is_better: false
  - metric: format_rate
    aggregation: mean
    higher_is_better: true
  - metric: fallback_rate
    aggregation: mean
    higher_is_better: false
metadata:
  version: 2
