"""How each result draws itself in a notebook, and its rows for pandas.

A result of the class X inherits `Shown`, which hands it to the XView named here. Each is loaded on first use.
"""

lazy from hayek.lab.notebook.experiments import ComparisonView as ComparisonView
lazy from hayek.lab.notebook.experiments import PlanView as PlanView
lazy from hayek.lab.notebook.findings import ExplanationView as ExplanationView
lazy from hayek.lab.notebook.populations import DifferenceView as DifferenceView
lazy from hayek.lab.notebook.populations import MistakesView as MistakesView
lazy from hayek.lab.notebook.populations import RunView as RunView
lazy from hayek.lab.notebook.populations import SnapshotView as SnapshotView
lazy from hayek.lab.notebook.populations import TimelineView as TimelineView
lazy from hayek.lab.notebook.replays import AuctionView as AuctionView
lazy from hayek.lab.notebook.replays import FailuresView as FailuresView
lazy from hayek.lab.notebook.replays import FailureView as FailureView
lazy from hayek.lab.notebook.replays import SolutionsView as SolutionsView
lazy from hayek.lab.notebook.replays import SolutionView as SolutionView
lazy from hayek.lab.notebook.replays import TraceView as TraceView
lazy from hayek.lab.notebook.scores import EvaluationView as EvaluationView
lazy from hayek.lab.notebook.scores import PruningView as PruningView
lazy from hayek.lab.notebook.scores import ResultView as ResultView
lazy from hayek.lab.notebook.tuning import TuningView as TuningView
