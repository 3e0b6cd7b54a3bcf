"""Pairs that someone wants judged, and the verdicts so far."""

import json

from django.db import models
from django.db.models import Q

from equivalence.pair import Pair
from equivalence.verdict import Verdict
from jobs.models import Job

DEVICE_CHOICES = ("auto", "cpu", "gpu")


class Experiment(models.Model):
    """Always has a run on the CPU, and perhaps one on a GPU."""

    device = models.CharField(max_length=10, choices=[(name, name) for name in DEVICE_CHOICES])

    class Meta:
        constraints = (models.CheckConstraint(name="experiment_device", condition=Q(device__in=DEVICE_CHOICES)),)

    def __str__(self) -> str:
        return f"#{self.pk} ({self.device})"


class Run(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    device = models.CharField(max_length=10, choices=[("cpu", "cpu"), ("gpu", "gpu")])
    job = models.OneToOneField(Job, models.PROTECT, related_name="run")
    engine_version = models.CharField(max_length=200, blank=True)
    # Over all of its attempts and turns.
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(name="one_run_a_device", fields=("experiment", "device")),)

    def __str__(self) -> str:
        return f"#{self.experiment_id} on {self.device}"


class Result(models.Model):
    """One pair of a run. JSON is kept as ASCII text, because PostgreSQL stores no NUL and no lone surrogate."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="results")
    pair_json = models.TextField()
    verdict_json = models.TextField(blank=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def pair(self) -> Pair:
        return Pair(*json.loads(self.pair_json))

    @property
    def verdict(self) -> Verdict | None:
        return Verdict.from_data(json.loads(self.verdict_json)) if self.verdict_json else None
