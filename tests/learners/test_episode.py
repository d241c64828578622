"""The learner in docs/extending.md uses public names only, and compiles."""

import re
import sys
from random import Random

import numpy as np
import pytest
from samples import ROOT, empty

import hayek


def test_the_sample_learner_plays_the_same_compiled_or_not():
    source = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)[-1]
    assert set(re.findall(r"hayek\.(\w+)", source)) <= set(hayek.__all__)
    exec(source, names := {"__name__": __name__})
    played = []
    for compiled in True, False:
        setup, moves, calls = empty(compiled=compiled).setup, [], []
        policy, instances = names["Wanderer"](setup), [setup.world.deal(1, Random(n)) for n in range(200)]
        sys.setprofile(lambda frame, *_: calls.append(frame.f_code.co_name))  # noqa: B023
        try:
            played.append(([policy.play(instance, moves) for instance in instances], moves, policy.work))
        finally:
            sys.setprofile(None)
        assert ("wander" in calls) is not compiled
    assert played[0] == played[1]
    assert any(end[hayek.STATUS] == hayek.SOLVED for end in played[0][0])


def test_a_table_may_not_take_an_episodes_own_name():
    with pytest.raises(hayek.HayekError, match="named state"):
        hayek.Episode(empty().setup, state=np.zeros(1))
