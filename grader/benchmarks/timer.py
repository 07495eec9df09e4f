"""The one timer for PyTorch, the libraries and our kernels."""

import ctypes
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import torch
from sampling import SAMPLES_OF_A_TRIAL, are_enough, typical_time

HEAD_START_CYCLES = 1_000_000  # about half a millisecond


@dataclass(frozen=True)
class Timing:
    microseconds: float
    spread: float  # the interquartile range, as a share of the median
    samples: int
    waits_for_host: bool  # The call blocks, so the host's work is in its time.


@dataclass(frozen=True)
class Trial:
    call: Callable[[], object]
    prepare: Callable[[], object] = lambda: None  # runs before each sample, and is not timed


def keep_freed_scratch_memory() -> None:
    """Stops cudaMallocAsync's pool from shrinking at every synchronisation.

    PyTorch's allocator keeps its memory too, so neither side is timed asking for it.
    """
    release_threshold = 4  # CU_MEMPOOL_ATTR_RELEASE_THRESHOLD
    driver = ctypes.CDLL("libcuda.so.1")
    pool, never = ctypes.c_void_p(), ctypes.c_uint64(2**64 - 1)
    driver.cuDeviceGetDefaultMemPool(ctypes.byref(pool), torch.cuda.current_device())
    driver.cuMemPoolSetAttribute(pool, release_threshold, ctypes.byref(never))


class Timer:
    """Times calls on the GPU's own clock, from a cold L2 cache."""

    def __init__(self) -> None:
        cache_bytes = torch.cuda.get_device_properties().L2_cache_size
        self._four_caches = torch.ones(cache_bytes, dtype=torch.float32, device="cuda")
        self._start = torch.cuda.Event(enable_timing=True)
        self._stop = torch.cuda.Event(enable_timing=True)
        keep_freed_scratch_memory()

    def time(self, placements: Iterable[Trial]) -> Timing:
        """Takes a few samples of each trial, until there are enough.

        Where the arrays lie in memory moves some kernels' times by 10 %, so each trial should have arrays of its own.
        """
        trials: list[list[float]] = []
        waits = 0
        for trial in placements:
            trial.call()  # It loads code, grows scratch memory and fills the caches of page addresses.
            trials.append([])
            for _ in range(SAMPLES_OF_A_TRIAL):
                trial.prepare()
                microseconds, waited = self._sample(trial.call)
                trials[-1].append(microseconds)
                waits += waited
            if are_enough(trials):
                break
        times = [time for trial in trials for time in trial]
        low, median, high = statistics.quantiles(times, n=4)
        spread = round((high - low) / median, 4)
        return Timing(round(typical_time(trials), 2), spread, len(times), 2 * waits > len(times))

    def time_call(self, call: Callable[[], object]) -> float:
        """A quicker time, in µs, with the arrays where they are."""
        return self.time([Trial(call)] * 4).microseconds

    def time_roughly(self, call: Callable[[], object]) -> float:
        """In µs, for calls that may be very slow: the median of seven samples, or of as many as fill 30 ms."""
        call()  # cuDNN can spend half a second on its first call at a shape.
        times: list[float] = []
        while len(times) < 7 and sum(times) < 30_000:
            times.append(self._sample(call)[0])
        return round(statistics.median(times), 2)

    def _sample(self, call: Callable[[], object]) -> tuple[float, bool]:
        # Flush by reading. Writing would leave the cache full of lines that the timed
        # kernel has to send to memory.
        self._four_caches.sum()
        # While the GPU spins, the host queues everything up to the second event.
        torch.cuda._sleep(HEAD_START_CYCLES)
        self._start.record()
        call()
        self._stop.record()
        waited = self._start.query()
        self._stop.synchronize()
        return 1000 * self._start.elapsed_time(self._stop), waited
