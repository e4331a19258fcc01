import threading
from queue import SimpleQueue

from antilogy.core import threads
from support.servers import wait_until


def test_no_task_waits_behind_another_and_idle_threads_end():
    everyone, used = threading.Barrier(20, timeout=30), SimpleQueue()

    def task():
        everyone.wait()
        used.put(threading.current_thread())

    seen = set()
    for _ in range(5):
        for _ in range(20):
            threads.start(task)
        seen |= {used.get(timeout=30) for _ in range(20)}
    assert len(seen) < 100
    wait_until(lambda: not any(each.is_alive() for each in seen))
