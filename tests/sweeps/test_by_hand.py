"""Findings reproduced by plain scripts that use none of attrcheck."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from tests.support import spell

HERE = Path(__file__).parent


def confirmed(printed):
    return set(re.findall("^confirmed: (.*)", printed, re.MULTILINE))


def test_paddle(shipped):
    printed = subprocess.run([sys.executable, HERE / "by_hand_paddle.py"], capture_output=True, text=True).stdout
    assert len(confirmed(printed)) == 17
    assert confirmed(printed) <= {spell(finding) for finding in shipped["paddle-static"]["findings"]}


def test_torch(shipped, tmp_path):
    command = [sys.executable, HERE / "by_hand_torch.py", (tmp_path / "store").as_uri()]
    options = {
        "env": os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
        "cwd": tmp_path,
        "stdout": subprocess.PIPE,
        "text": True,
    }
    ranks = [subprocess.Popen([*command, str(rank)], **options) for rank in range(2)]
    printed, _ = (rank.communicate(timeout=300)[0] for rank in ranks)
    found = {
        f"{twin} {spell(each)}" for twin in ("sharded", "dtensor") for each in shipped[f"torch-{twin}"]["findings"]
    }
    assert len(confirmed(printed)) == 18
    # Tensor's is compiled, so nothing shows that it does more than raise. It must not pass for agreeing.
    assert confirmed(printed) - found == {"sharded placeholder __torch_dispatch__"}
    whys = [each["why"] for each in shipped["torch-sharded"]["uncompared"] if each["member"] == "__torch_dispatch__"]
    assert any(why.startswith("only raises on sharded") for why in whys)
    assert -signal.SIGSEGV in [rank.returncode for rank in ranks]
