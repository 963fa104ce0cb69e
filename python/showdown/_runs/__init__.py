"""Runs: their settings, their folders, the live runner and offline batches."""

from showdown._runs.budget import Budget
from showdown._runs.config import DEFAULT_CONCURRENCY, RunSettings
from showdown._runs.dry_run import count_calls, plan_dry_run
from showdown._runs.offline import Exchange, play_offline
from showdown._runs.opening import RunStopped, announce_resume, open_run
from showdown._runs.plan import PLAN_KEYWORDS, Plan, make_plan, plan_from_keywords
from showdown._runs.run import Run, load_run
from showdown._runs.runner import play_live
