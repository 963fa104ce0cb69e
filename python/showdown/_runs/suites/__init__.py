"""Several runs as one job: models by conditions. See docs/suites.md."""

from showdown._runs.suites.file import read_suite
from showdown._runs.suites.suite import Suite, SuiteRun, plan_models
