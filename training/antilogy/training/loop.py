"""The one training loop, for both methods, on a CPU or any number of GPUs."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn
from torch import Tensor

from antilogy.core.errors import DataError
from antilogy.training import int8
from antilogy.training.recipe import Optimiser
from antilogy.training.trainee import Trainee, Validation

log = logging.getLogger(__name__)

SAVE_SECONDS = 60
_LARGEST_GRADIENT = 1.0


@dataclass
class _State:
    """With the weights and the optimiser's moments, all that a run needs to resume."""

    fingerprint: str
    step: int = 0
    validated: int = 0
    best: dict[str, Any] | None = None
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Loop:
    def __init__(
        self,
        *,
        trainee: Trainee,
        settings: Optimiser,
        accelerator: Accelerator,
        seed: int,
        state_file: Path,
        fingerprint: str,
    ) -> None:
        self._trainee, self._settings, self._accelerator = trainee, settings, accelerator
        self._seed, self._state_file = seed, state_file
        self._state = _State(fingerprint)
        named = trainee.objective.named_parameters()
        self._weights = {name: weight for name, weight in named if weight.requires_grad}
        self._objective, self._optimiser = accelerator.prepare(trainee.objective, self._adam())
        self._epochs = [self._own_steps(epoch) for epoch in range(settings.epochs)]
        self._total = sum(map(len, self._epochs))
        self._saved_at = time.monotonic()
        self._losses: list[float] = []

    def run(self, *, unvalidated: Validation | None = None) -> Validation:
        """Train to the end, and leave the best epoch's weights in the network.

        With `unvalidated`, the last epoch's stay, and that is the result.
        """
        self._resume()
        log.info("Training for %d steps on %s", self._total, self._accelerator.device)
        started, resumed = time.monotonic(), self._state.step
        with self._progress_bar() as progress, _cpu_precision(self._settings):
            bar = progress.add_task("Training", total=self._total, completed=self._state.step)
            first = 0
            for epoch, steps in enumerate(self._epochs):
                for examples in steps[self._state.step - first :]:
                    loss = self._step(examples)
                    progress.update(bar, advance=1, description=f"Loss {loss:.3f}")
                    if progress.disable:
                        self._report(started, resumed)
                    if time.monotonic() - self._saved_at > SAVE_SECONDS:
                        self._save()
                first += len(steps)
                if epoch >= self._state.validated and not unvalidated:
                    self._validate(epoch)
        if unvalidated:
            self._save()
            return unvalidated
        self._restore(self._state.best_weights)
        return Validation(**self._state.best or {})

    def _report(self, started: float, resumed: int) -> None:
        """At each tenth of the run, where there is no terminal for a bar."""
        step, total = self._state.step, self._total
        if 10 * step // total > 10 * (step - 1) // total:
            left = (time.monotonic() - started) / (step - resumed) * (total - step)
            log.info("Step %d of %d, with about %s to go", step, total, timedelta(0, round(left)))

    def _adam(self) -> torch.optim.Optimizer:
        groups: dict[float, list[Tensor]] = {}
        for name, weight in self._weights.items():
            # The encoder starts trained, and so learns at the lower rate.
            is_trained = name.startswith("network.encoder.")
            rate = self._settings.rate if is_trained else self._settings.head_rate
            groups.setdefault(rate, []).append(weight)
        listed = [{"params": weights, "peak": rate} for rate, weights in groups.items()]
        return torch.optim.AdamW(listed, betas=(0.9, 0.98), fused=True)

    def _own_steps(self, epoch: int) -> list[Any]:
        """This process's share. All take equally many, or one would wait for ever."""
        steps = self._trainee.steps(epoch)[: self._settings.most_steps]
        if not steps:
            raise DataError("The recipe's data gives nothing to train on.")
        processes, rank = self._accelerator.num_processes, self._accelerator.process_index
        rounds = math.ceil(len(steps) / processes)
        return [steps[(turn * processes + rank) % len(steps)] for turn in range(rounds)]

    def _step(self, examples: Any) -> float:
        step = self._state.step
        # Seeding each step leaves no generator's state to save.
        torch.manual_seed((self._seed << 32) + step * 1024 + self._accelerator.process_index)
        use_int8 = self._accelerator.device.type == "cpu" and int8.is_supported()
        int8.switch(self._objective, on=use_int8 and step < self._settings.int8 * self._total)
        for group in self._optimiser.param_groups:
            group["lr"] = group["peak"] * rate_share(step, self._total, self._settings)
        self._objective.train()
        loss = self._objective(examples)
        if not loss.isfinite():
            raise DataError(f"The loss is {loss.item()} at step {step}. Lower optimiser.rate.")
        self._accelerator.backward(loss)
        self._accelerator.clip_grad_norm_(self._weights.values(), _LARGEST_GRADIENT)
        self._optimiser.step()
        self._optimiser.zero_grad()
        self._state.step += 1
        self._losses.append(loss.item())
        return self._losses[-1]

    def _validate(self, epoch: int) -> None:
        int8.switch(self._objective.eval(), on=False)
        result, state = self._trainee.validate(), self._state
        log.info("Epoch %d of %d validates at %.1f", epoch + 1, len(self._epochs), result.main)
        for corpus, metrics in result.metrics.items():
            log.info("  %s: %s", corpus, ", ".join(f"{k} {v:.3g}" for k, v in metrics.items()))
        if state.best is None or result.main > state.best["main"]:
            state.best = result._asdict()
            state.best_weights = {name: w.detach().clone() for name, w in self._weights.items()}
        state.validated = epoch + 1
        self._save()

    def _save(self) -> None:
        if self._accelerator.is_main_process:
            partial = self._state_file.with_suffix(".partial")
            saved = {"weights": self._weights, "optimiser": self._optimiser.state_dict()}
            torch.save(saved | {"state": vars(self._state)}, partial)
            partial.replace(self._state_file)
        if self._losses:
            loss = sum(self._losses) / len(self._losses)
            log.info("Saved step %d of %d, mean loss %.3f", self._state.step, self._total, loss)
        self._saved_at, self._losses = time.monotonic(), []

    def _resume(self) -> None:
        if not self._state_file.exists():
            return
        saved = torch.load(self._state_file, map_location="cpu", weights_only=True)
        if saved["state"]["fingerprint"] != self._state.fingerprint:
            raise DataError(
                f"{self._state_file.parent} holds an unfinished run of another recipe, other data "
                "or another number of processes. Delete it, or choose another --output."
            )
        self._state = _State(**saved["state"])
        self._restore(saved["weights"])
        self._optimiser.load_state_dict(saved["optimiser"])
        log.info("Resuming from step %d of %d", self._state.step, self._total)

    def _restore(self, weights: dict[str, Tensor]) -> None:
        with torch.no_grad():
            for name, weight in self._weights.items():
                weight.copy_(weights[name])

    def _progress_bar(self) -> Progress:
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
        shown = self._accelerator.is_main_process and console.is_terminal
        return Progress(*columns, console=console, disable=not shown)


@contextmanager
def _cpu_precision(settings: Optimiser) -> Iterator[None]:
    products = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before = products.fp32_precision
    if settings.bfloat16 and torch.cpu._is_avx512_bf16_supported():
        products.fp32_precision = "bf16"
    try:
        yield
    finally:
        products.fp32_precision = before


def rate_share(step: int, total: int, settings: Optimiser) -> float:
    """A linear rise, and then a linear fall to nothing or a constant."""
    rise = (step + 1) / max(1, settings.warmup * total)
    fall = (total - step) / max(1, (1 - settings.warmup) * total) if settings.decay else 1
    return min(rise, fall, 1)
