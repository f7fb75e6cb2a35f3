"""What one key of a guided count costs in a sample of 5,000 simulated heads.

The baseline is judging and saving the whole sample, which happens once, when the count is closed.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles

import numpy as np

from acrosome_app.domain.calls import Answer, Mark
from acrosome_app.domain.records import Details
from acrosome_app.domain.results import Criteria
from acrosome_app.lab.lab import Lab
from tests.scored_samples import approved_model, heads_of, sample_of_heads
from tests.support import count_session

HEADS, CALLS = 5000, 200


def main() -> None:
    rng = np.random.default_rng(0)
    sample = sample_of_heads(heads_of(rng.random(HEADS) < 0.2, 0.1, rng))
    with tempfile.TemporaryDirectory() as home:
        lab = Lab(Path(home))
        lab.save_settings(replace(lab.settings, criteria=Criteria(fixed_count=CALLS)))
        model = lab.library.add(approved_model(0.1, rng, [0] * 3).model)
        (record,) = lab.samples.queue([(Details("large"), [])], model)
        record = lab.editor.save(lab.editor.judged(record, sample))
        session, keys = count_session(lab, record), []
        while True:
            start = time.perf_counter()
            if (key := session.next_head()) is None:
                break
            lab.records.add_calls(record.number, [session.call(key, Answer(Mark.INTACT), "Tech")])
            keys.append(time.perf_counter() - start)
        start = time.perf_counter()
        assert lab.editor.open(record.number).analysis.result.count.cells == CALLS
        whole = time.perf_counter() - start
    print(f"simulated, {HEADS} heads, {len(keys)} keys, each on disk before the next")
    usual, slow = 1000 * median(keys), 1000 * quantiles(keys, n=20)[-1]
    print(f"one key: median {usual:.1f} ms, 95% within {slow:.1f} ms")
    print(
        f"judging the whole sample: {1000 * whole:.0f} ms, {whole / median(keys):.0f} times as long"
    )


if __name__ == "__main__":
    main()
