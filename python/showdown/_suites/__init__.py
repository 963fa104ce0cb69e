"""Several runs as one job: models by conditions. See docs/suites.md."""

from showdown._suites.file import read_suite
from showdown._suites.suite import Suite, SuiteRun, plan_models

__all__ = ["Suite", "SuiteRun", "plan_models", "read_suite"]
