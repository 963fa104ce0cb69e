"""Several runs as one job: models by conditions. See docs/suites.md."""

from showdown._runs.suites.benchmark import plan_benchmark
from showdown._runs.suites.file import plan_suite
from showdown._runs.suites.suite import Suite, plan_models
