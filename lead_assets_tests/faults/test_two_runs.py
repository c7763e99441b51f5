from concurrent.futures import ThreadPoolExecutor

from lead_assets.commands.launch import launch
from lead_assets.demo import LAST_MONTH
from lead_assets_tests.faults.conftest import scores
from lead_assets_tests.running import partition
from lead_assets_tests.waiting import wait_until


def test_a_second_run_waits_its_turn_and_scores_the_drop_as_it_is_by_then(tiny, home, rehearsal):
    late = (tiny.drops / "more.csv").rename(home.root / "more.csv")
    with ThreadPoolExecutor() as pool, partition(tiny).writing():  # as the first run does
        second = pool.submit(launch, tiny, LAST_MONTH, train=True)
        wait_until(lambda: second.done() or any(home.live_runs.glob("*")), "the run to start")
        late.rename(tiny.drops / "more.csv")
    second.result()
    assert scores(home.root) == scores(rehearsal.after)
