"""The throughput benchmark behind `nomads bench`."""

from nomads._bench.report import BenchReport
from nomads._bench.suites import SUITES, run_suites

__all__ = ["SUITES", "BenchReport", "run_suites"]
